namespace Thorp.Tests;

/// <summary>The example in the manual.</summary>
internal static class Least
{
    public static void Play(string folder)
    {
        using var game = Game.Load(folder);
        using var play = game.Open(seed: 7);
        foreach (var happened in play.Run("ford").Concat(play.Answer(2)))
        {
            if (happened is TextEvent line) Console.WriteLine(line.Text);
            if (happened is MenuEvent menu) Console.WriteLine($"{menu.Responses.Count} ways to answer");
        }
    }
}
