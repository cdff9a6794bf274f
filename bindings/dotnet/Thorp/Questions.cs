#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Thorp
{
    /// <summary>A question, which waits until it is answered or abandoned.</summary>
    public abstract class QuestionEvent : StoryEvent { }

    /// <summary>Answer with the number of a response.</summary>
    public sealed class MenuEvent : QuestionEvent
    {
        public IReadOnlyList<Response> Responses => ListAt("responses", () => new Response());
        public IReadOnlyList<Advice> Advice => ListAt("advice", () => new Advice());
    }

    /// <summary>Answer with true or false.</summary>
    public sealed class ChooseYesNoEvent : QuestionEvent
    {
        public string Prompt => TextAt("prompt");
    }

    /// <summary>Answer with a text. An empty one takes the default.</summary>
    public sealed class ChooseNameEvent : QuestionEvent
    {
        public string Prompt => TextAt("prompt");
        public string Default => TextAt("default");
    }

    /// <summary>Answer with a number.</summary>
    public sealed class ChooseNumberEvent : QuestionEvent
    {
        public string Prompt => TextAt("prompt");
        public double Min => NumberAt("min");
        public double Max => NumberAt("max");
    }

    /// <summary>Answer with a position from 1.</summary>
    public sealed class ChooseFromEvent : QuestionEvent
    {
        public string Prompt => TextAt("prompt");
        public IReadOnlyList<string> Options => TextsAt("options");
        public IReadOnlyList<object?> Values => ValuesAt("values");
    }

    /// <summary>A call of a claimed script. Answer with what it returns.</summary>
    public sealed class HostCallEvent : QuestionEvent
    {
        public string Script => TextAt("script");
        public IReadOnlyList<object?> Arguments => ValuesAt("arguments");
    }

    /// <summary>One visible response of a menu. If it cannot be chosen, <c>Locked</c> says why.</summary>
    public sealed class Response : Fields
    {
        public int Number => (int)NumberAt("number");
        public string Label => TextAt("label");
        public string? Locked => MaybeTextAt("locked");
        public IReadOnlyList<string> Tags => TextsAt("tags");
        public string? Id => MaybeTextAt("id");
        public IReadOnlyList<TextPart> Parts => ListAt("parts", () => new TextPart());
    }

    /// <summary>What one advisor says of a menu.</summary>
    public sealed class Advice : Fields
    {
        public string Who => TextAt("who");
        public string Name => TextAt("name");
        public string Text => TextAt("text");
        public IReadOnlyList<int> Recommends => ValuesAt("recommends").Select(number => (int)(double)number!).ToList();
        public IReadOnlyList<TextPart> Parts => ListAt("parts", () => new TextPart());
    }
}
