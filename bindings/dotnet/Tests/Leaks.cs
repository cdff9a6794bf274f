using System.Runtime.InteropServices;
using static Thorp.Tests.Program;

namespace Thorp.Tests;

/// <summary>Counts the bytes that glibc has given out, which the C library takes all of its own from.</summary>
internal static class Leaks
{
    // Each game, playthrough and reply of a round holds this much, so that one that is not freed cannot be missed.
    private const int Ballast = 200_000;
    private const int Rounds = 40;

    public static void AllIsFreedByDispose() => ExpectNoGrowth(disposes: true);

    public static void AllIsFreedByTheCollector() => ExpectNoGrowth(disposes: false);

    public static void WhatIsKeptIsCounted()
    {
        long before = BytesInUse();
        var kept = Enumerable.Range(0, Rounds).Select(_ => PlayARound()).ToList();
        Expect(BytesInUse() - before > Rounds * Ballast, true);
        GC.KeepAlive(kept);
    }

    private static void ExpectNoGrowth(bool disposes)
    {
        var disposed = new List<IDisposable>();
        void PlayRounds()
        {
            for (int round = 0; round < Rounds; round++)
            {
                foreach (var made in PlayARound().Where(_ => disposes))
                {
                    made.Dispose();
                    disposed.Add(made);
                }
            }
        }
        PlayRounds();
        long before = BytesInUse();
        PlayRounds();
        long growth = BytesInUse() - before;
        Console.WriteLine($"{growth} more bytes after {Rounds} rounds");
        Expect(growth < Rounds * Ballast / 10, true);
        GC.KeepAlive(disposed);
    }

    private static IDisposable[] PlayARound()
    {
        string ballast = new('x', Ballast);
        var game = new Game([new GameFile("a.osl", $"var word = 0\n# {ballast}\n")]);
        var play = game.Open();
        play.Set("word", ballast);
        Expect(play.Save().Length > Ballast, true);
        Thrown<ThorpException>(() => game.Open(language: "tlh"));
        return [game, play];
    }

    private static long BytesInUse()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        var counts = mallinfo2();
        return counts.InUse + counts.Mapped;
    }

    [DllImport("libc")]
    private static extern Counts mallinfo2();

    [StructLayout(LayoutKind.Explicit, Size = 80)]
    private readonly struct Counts
    {
        [FieldOffset(32)] public readonly long Mapped;
        [FieldOffset(56)] public readonly long InUse;
    }
}
