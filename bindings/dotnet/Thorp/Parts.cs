#nullable enable
using System.Collections.Generic;

namespace Thorp
{
    /// <summary>A stretch of a line that is all set alike.</summary>
    public sealed class TextPart : Fields
    {
        public string Text => TextAt("text");
        public bool Emphasis => IsSet("emphasis");
        public bool Strong => IsSet("strong");
    }

    /// <summary>An action of the game. Its name is what to act.</summary>
    public sealed class ActionOffer : Fields
    {
        public string Name => TextAt("name");
        public string Label => TextAt("label");
        public string? Locked => MaybeTextAt("locked");
    }

    /// <summary>A way out. Its line is what to act.</summary>
    public sealed class ExitOffer : Fields
    {
        public string Name => TextAt("name");
        public string Line => TextAt("line");
        public string? Locked => MaybeTextAt("locked");
    }

    /// <summary>A thing or a person in reach.</summary>
    public sealed class ThingOffer : Fields
    {
        public string Id => TextAt("id");
        public string Name => TextAt("name");
        public IReadOnlyList<VerbOffer> Verbs => ListAt("verbs", () => new VerbOffer());
    }

    /// <summary>One thing to do with a thing. Its line is what to act.</summary>
    public sealed class VerbOffer : Fields
    {
        public string Verb => TextAt("verb");
        public string Line => TextAt("line");
    }
}
