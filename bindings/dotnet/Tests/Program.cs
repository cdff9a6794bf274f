using System.Reflection;
using System.Text.Json;

namespace Thorp.Tests;

/// <summary>Runs every public method of the suites. Its arguments are the story, and what `.ci/story` wrote.</summary>
internal static class Program
{
    public static string Story { get; private set; } = "";
    public static string Expected { get; private set; } = "";

    public static void Expect(object? actual, object? expected)
    {
        string got = JsonSerializer.Serialize(actual);
        string wanted = JsonSerializer.Serialize(expected);
        if (got != wanted)
        {
            throw new InvalidDataException($"expected {wanted}\n but got {got}");
        }
    }

    public static T Thrown<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidDataException($"expected a {typeof(T)}");
    }

    private static void Main(string[] arguments)
    {
        Story = arguments[0];
        Expected = arguments[1];
        foreach (var suite in new[] { typeof(Playing), typeof(Faults), typeof(Leaks) })
        {
            foreach (var test in suite.GetMethods(BindingFlags.Public | BindingFlags.Static))
            {
                test.CreateDelegate<Action>()();
                Console.WriteLine($"ok {test.Name}");
            }
        }
    }
}
