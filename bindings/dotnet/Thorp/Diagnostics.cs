#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Thorp
{
    /// <summary>An error or a warning.</summary>
    public abstract class Diagnostic : StoryEvent
    {
        public string Text => TextAt("text");
        public string? Hint => MaybeTextAt("hint");
        public string? Code => MaybeTextAt("code");
        public string? File => MaybeTextAt("file");
        public int? Line => MaybeWholeAt("line");
        public int? Column => MaybeWholeAt("column");
        public string? Source => MaybeTextAt("source");

        /// <summary>Its place, its text and its hint, for a log.</summary>
        public string Describe() => (File == null ? "" : $"{File}:{Line}: ") + Text + (Hint == null ? "" : $" ({Hint})");
    }

    /// <summary>Something looks wrong, but the game goes on.</summary>
    public sealed class WarningEvent : Diagnostic { }

    /// <summary>Something failed. The world can still be played.</summary>
    public sealed class ErrorEvent : Diagnostic { }

    /// <summary>The engine has refused a game, a save or a command.</summary>
    public sealed class ThorpException : Exception
    {
        internal ThorpException(IReadOnlyList<StoryEvent> events)
            : base(string.Join("\n", events.OfType<ErrorEvent>().Select(error => error.Describe())))
        {
            Events = events;
        }

        /// <summary>The whole reply. What was pending is done before a command is refused.</summary>
        public IReadOnlyList<StoryEvent> Events { get; }

        public IReadOnlyList<ErrorEvent> Errors => Events.OfType<ErrorEvent>().ToList();
    }
}
