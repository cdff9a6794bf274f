using static Thorp.Tests.Program;

namespace Thorp.Tests;

internal static class Faults
{
    public static void AFaultyGameNamesItsFileAndLine()
    {
        var file = new GameFile("a.osl", "scene: a\ngoto nowhere\n");
        var refusal = Thrown<ThorpException>(() => new Game([file]).Dispose());
        Expect(refusal.Message.Split(' ')[0], "a.osl:2:");
        Expect(refusal.Errors.Single().Code, "unknown-name");
    }

    public static void ABadAnswerLeavesTheQuestionWaiting()
    {
        using var game = Game.Load(Story);
        using var play = game.Open();
        play.Run("ford");
        var endless = new List<object>();
        endless.Add(endless);
        Expect(Thrown<ThorpException>(() => play.Answer(9)).Errors[0].Code, "bad-answer");
        Expect(Thrown<ThorpException>(() => play.Answer(1, question: 99)).Errors[0].Code, "stale-answer");
        Expect(Thrown<ThorpException>(() => play.Answer(double.NaN)).Errors[0].Code, "bad-command");
        Expect(Thrown<ArgumentException>(() => play.Answer(DateTime.MinValue)).Message.Contains("DateTime"), true);
        Expect(Thrown<ArgumentException>(() => play.Answer(endless)).Message.Contains("itself"), true);
        Expect(play.Question, 1);
    }

    public static void ADamagedSaveIsRefused()
    {
        using var game = Game.Load(Story);
        using var play = game.Open();
        play.Resume();
        string save = play.Save();
        Expect(Thrown<ThorpException>(() => game.Open(save[..^30])).Errors[0].Code, "cut-save");
        Expect(Thrown<ArgumentException>(() => game.Open("\0" + save)).Message.Contains("zero character"), true);
    }

    public static void WhatIsFreedIsRefused()
    {
        var game = Game.Load(Story);
        var play = game.Open();
        game.Dispose();
        Thrown<ObjectDisposedException>(() => game.Open());
        Expect(play.Evaluate("cattle"), 20);
        play.Dispose();
        play.Dispose();
        Thrown<ObjectDisposedException>(() => play.Resume());
    }

    public static void ASecondThreadIsRefusedWhileTheFirstIsAtWork()
    {
        using var game = Game.Load(Story);
        using var play = game.Open();
        string? refusal = null;
        void SaveUntilRefused()
        {
            while (Volatile.Read(ref refusal) == null)
            {
                try
                {
                    play.Save();
                }
                catch (InvalidOperationException error)
                {
                    refusal = error.Message;
                }
            }
        }
        var threads = new[] { Task.Run(SaveUntilRefused), Task.Run(SaveUntilRefused) };
        Expect(Task.WaitAll(threads, TimeSpan.FromMinutes(1)), true);
        Expect(refusal, "another thread is using this playthrough");
        Expect(play.Evaluate("cattle"), 20);
    }
}
