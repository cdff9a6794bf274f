#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Thorp
{
    /// <summary>What the C library gives back: one event a line, ending with `ready`.</summary>
    internal static class Reply
    {
        internal static IReadOnlyList<StoryEvent> Take(IntPtr reply) =>
            Native.Take(reply).TrimEnd('\n').Split('\n').Select(StoryEvent.Read).ToList();

        internal static ReadyEvent End(IReadOnlyList<StoryEvent> events) => (ReadyEvent)events[events.Count - 1];

        internal static IReadOnlyList<StoryEvent> Accepted(IReadOnlyList<StoryEvent> events) =>
            End(events).Ok ? events : throw new ThorpException(events);
    }
}
