#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Events = System.Collections.Generic.IReadOnlyList<Thorp.StoryEvent>;

namespace Thorp
{
    /// <summary>
    /// One world of a game, being played. Its methods are the protocol's commands, and one that is refused throws a
    /// <see cref="ThorpException"/>. Any thread may use it, but only one at a time.
    /// </summary>
    public sealed class Playthrough : IDisposable
    {
        private readonly Native.PlaythroughHandle handle;
        private int callsUnderWay;

        internal Playthrough(Native.PlaythroughHandle handle) => this.handle = handle;

        /// <summary>The number of the question that waited after the last command, if one did.</summary>
        public int? Question { get; private set; }

        /// <summary>Does what is pending: the opening of a new game, or the question that a save waits at.</summary>
        public Events Resume() => Send("resume");

        /// <summary>Plays a script, whatever its condition.</summary>
        public Events Run(string script, params object?[] arguments) =>
            Send("run", ("script", script), ("arguments", arguments));

        /// <summary>Passes time, such as "1 season".</summary>
        public Events Advance(string span) => Send("advance", ("span", span));

        /// <summary>Answers the waiting question. Given an earlier <see cref="Question"/>, it answers only that one.</summary>
        public Events Answer(object? value, int? question = null) =>
            Send("answer", ("value", value), ("question", question));

        /// <summary>Drops the waiting run.</summary>
        public Events Abandon() => Send("abandon");

        /// <summary>Does what a player would type. With the id of a thing, the text is only the verb.</summary>
        public Events Act(string text, string? who = null, string? thing = null, string? target = null) =>
            Send("act", ("text", text), ("who", who), ("thing", thing), ("target", target));

        /// <summary>Takes back the last command that changed the world.</summary>
        public Events Undo() => Send("undo");

        /// <summary>Stores a value in a variable or an entity's property.</summary>
        public Events Set(string name, object? value) => Send("set", ("name", name), ("value", value));

        /// <summary>Takes over a @host script, whose calls then come as <see cref="HostCallEvent"/>s.</summary>
        public Events Claim(string script) => Send("claim", ("script", script));

        /// <summary>Reports an expression's value in a <see cref="ChangedEvent"/>, now and whenever it changes.</summary>
        public Events Subscribe(string name) => Send("subscribe", ("name", name));

        /// <summary>Ends a subscription.</summary>
        public Events Unsubscribe(string name) => Send("unsubscribe", ("name", name));

        /// <summary>The value of a pure expression.</summary>
        public object? Evaluate(string expression) =>
            Send("evaluate", ("expression", expression)).OfType<ValueEvent>().Single().Value;

        /// <summary>What the player could do now.</summary>
        public OffersEvent Offers() => Send("offers").OfType<OffersEvent>().Single();

        /// <summary>The status pages that can be seen, or the one that is named.</summary>
        public IReadOnlyList<StatusEvent> Status(string? name = null) =>
            Send("status", ("name", name)).OfType<StatusEvent>().ToList();

        /// <summary>The text of a save, for <see cref="Game.Open"/>. Claims and subscriptions are not in it.</summary>
        public string Save() => Send("save").OfType<SavedEvent>().Single().World;

        /// <summary>Frees the playthrough.</summary>
        public void Dispose() => handle.Dispose();

        private Events Send(string command, params (string Name, object? Value)[] fields)
        {
            var json = new Dictionary<string, object?> { ["command"] = command };
            foreach (var field in fields)
            {
                json[field.Name] = field.Value;
            }
            byte[] line = Native.Utf8(Json.Write(json), "the command");
            if (Interlocked.CompareExchange(ref callsUnderWay, 1, 0) != 0)
            {
                throw new InvalidOperationException("another thread is using this playthrough");
            }
            try
            {
                Events events = Reply.Take(Native.thorp_send(handle, line));
                Question = Reply.End(events).Question;
                return Reply.Accepted(events);
            }
            finally
            {
                Volatile.Write(ref callsUnderWay, 0);
            }
        }
    }
}
