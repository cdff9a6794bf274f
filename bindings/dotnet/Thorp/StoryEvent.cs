#nullable enable
using System.Collections.Generic;

namespace Thorp
{
    /// <summary>
    /// Something that happened. A value in one is null, a bool, a double, a string, a list or a dictionary.
    /// An event of a later engine is of this class itself.
    /// </summary>
    public class StoryEvent : Fields
    {
        private string line = "";

        private protected StoryEvent() { }

        /// <summary>The event as a line of the protocol.</summary>
        public override string ToString() => line;

        internal static StoryEvent Read(string line)
        {
            var json = (Dictionary<string, object?>)Json.Read(line)!;
            StoryEvent empty = json["event"] switch
            {
                "script" => new ScriptEvent(),
                "end" => new EndEvent(),
                "text" => new TextEvent(),
                "saga" => new SagaEvent(),
                "message" => new MessageEvent(),
                "moved" => new MovedEvent(),
                "acted" => new ActedEvent(),
                "cue" => new CueEvent(),
                "contest" => new ContestEvent(),
                "offers" => new OffersEvent(),
                "status" => new StatusEvent(),
                "over" => new OverEvent(),
                "value" => new ValueEvent(),
                "saved" => new SavedEvent(),
                "changed" => new ChangedEvent(),
                "trace" => new TraceEvent(),
                "ready" => new ReadyEvent(),
                "menu" => new MenuEvent(),
                "choose_yes_no" => new ChooseYesNoEvent(),
                "choose_name" => new ChooseNameEvent(),
                "choose_number" => new ChooseNumberEvent(),
                "choose_from" => new ChooseFromEvent(),
                "host_call" => new HostCallEvent(),
                "warning" => new WarningEvent(),
                "error" => new ErrorEvent(),
                _ => new StoryEvent(),
            };
            empty.line = line;
            return Fill(empty, json);
        }
    }
}
