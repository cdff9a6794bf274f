#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Thorp
{
    /// <summary>A scene or another script starts.</summary>
    public sealed class ScriptEvent : StoryEvent
    {
        public string Name => TextAt("name");
        public string Kind => TextAt("kind");
        public string? Picture => MaybeTextAt("picture");
        public string? Side => MaybeTextAt("side");
    }

    /// <summary>The script that started has ended.</summary>
    public sealed class EndEvent : StoryEvent
    {
        public string Name => TextAt("name");
    }

    /// <summary>A paragraph for the player. A line of <c>say</c> has a speaker's name.</summary>
    public sealed class TextEvent : StoryEvent
    {
        public string Text => TextAt("text");
        public string? Speaker => MaybeTextAt("speaker");
        public string? SpeakerName => MaybeTextAt("speaker_name");
        public IReadOnlyList<string> Tags => TextsAt("tags");
        public string? Id => MaybeTextAt("id");
        public IReadOnlyList<TextPart> Parts => ListAt("parts", () => new TextPart());
    }

    /// <summary>A line of the saga.</summary>
    public sealed class SagaEvent : StoryEvent
    {
        public string Text => TextAt("text");
        public int Year => (int)NumberAt("year");
        public string Season => TextAt("season");
    }

    /// <summary>What some people read of an action.</summary>
    public sealed class MessageEvent : StoryEvent
    {
        public IReadOnlyList<string> To => TextsAt("to");
        public string Text => TextAt("text");
        public bool Player => IsSet("player");
    }

    /// <summary>Somebody came to or left a location.</summary>
    public sealed class MovedEvent : StoryEvent
    {
        public string Who => TextAt("who");
        public string? From => MaybeTextAt("from");
        public string? To => MaybeTextAt("to");
    }

    /// <summary>The outcome of <see cref="Playthrough.Act"/>.</summary>
    public sealed class ActedEvent : StoryEvent
    {
        public bool Worked => IsSet("worked");
    }

    /// <summary>Music, a sound, a picture or a speaker.</summary>
    public sealed class CueEvent : StoryEvent
    {
        public string Cue => TextAt("cue");
        public object? Value => this["value"];
    }

    /// <summary>A contest was decided.</summary>
    public sealed class ContestEvent : StoryEvent
    {
        public string Who => TextAt("who");
        public string Skill => TextAt("skill");
        public string Opposition => TextAt("opposition");
        public bool Won => IsSet("won");
        public double Margin => NumberAt("margin");
    }

    /// <summary>What the player could do now.</summary>
    public sealed class OffersEvent : StoryEvent
    {
        public IReadOnlyList<ActionOffer> Actions => ListAt("actions", () => new ActionOffer());
        public IReadOnlyList<ExitOffer> Exits => ListAt("exits", () => new ExitOffer());
        public IReadOnlyList<ThingOffer> Things => ListAt("things", () => new ThingOffer());
    }

    /// <summary>A status page.</summary>
    public sealed class StatusEvent : StoryEvent
    {
        public string Name => TextAt("name");
        public string Label => TextAt("label");
        public IReadOnlyList<string> Lines => TextsAt("lines");
        public IReadOnlyList<IReadOnlyList<TextPart>> Parts =>
            ValuesAt("parts").Select(line => ListOf(line, () => new TextPart())).ToList();
    }

    /// <summary>The game is over.</summary>
    public sealed class OverEvent : StoryEvent
    {
        public string Ending => TextAt("ending");
    }

    /// <summary>The value of an expression.</summary>
    public sealed class ValueEvent : StoryEvent
    {
        public object? Value => this["value"];
        public string Text => TextAt("text");
    }

    /// <summary>The text of a save.</summary>
    public sealed class SavedEvent : StoryEvent
    {
        public string World => TextAt("world");
    }

    /// <summary>The new value of a subscription.</summary>
    public sealed class ChangedEvent : StoryEvent
    {
        public string Name => TextAt("name");
        public object? Value => this["value"];
    }

    /// <summary>A step of a run, when tracing.</summary>
    public sealed class TraceEvent : StoryEvent
    {
        public string File => TextAt("file");
        public int Line => (int)NumberAt("line");
        public string Text => TextAt("text");
    }

    /// <summary>Ends a reply.</summary>
    public sealed class ReadyEvent : StoryEvent
    {
        public bool Ok => IsSet("ok");
        public bool Waiting => IsSet("waiting");
        public int? Question => MaybeWholeAt("question");
    }
}
