#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Thorp
{
    /// <summary>A game that has been read and checked. Threads may share one.</summary>
    public sealed class Game : IDisposable
    {
        private readonly Native.GameHandle handle;

        /// <summary>Loads a game. If it has errors, a <see cref="ThorpException"/> lists them.</summary>
        public Game(IEnumerable<GameFile> files)
        {
            var pins = new List<GCHandle>();
            IntPtr Pin(byte[] bytes)
            {
                var pin = GCHandle.Alloc(bytes, GCHandleType.Pinned);
                pins.Add(pin);
                return pin.AddrOfPinnedObject();
            }

            try
            {
                var pinned = files.Select(file => new Native.File
                {
                    Folder = Pin(Native.Utf8(file.Folder, "a folder's name")),
                    Path = Pin(Native.Utf8(file.Path, "a file's path")),
                    Bytes = Pin(file.Bytes),
                    Length = (UIntPtr)file.Bytes.Length,
                }).ToArray();
                IntPtr reply = Native.thorp_load(pinned, (UIntPtr)pinned.Length, out IntPtr game);
                handle = new Native.GameHandle(game);
                Warnings = Reply.Accepted(Reply.Take(reply)).OfType<WarningEvent>().ToList();
            }
            finally
            {
                pins.ForEach(pin => pin.Free());
            }
        }

        public IReadOnlyList<WarningEvent> Warnings { get; }

        /// <summary>Loads a game from its folder, with those of any mods after it.</summary>
        public static Game Load(params string[] folders) => new Game(folders.SelectMany(GameFile.ReadFolder));

        /// <summary>Starts a new game, or goes on from a save. Nothing is played before the first command.</summary>
        /// <param name="save">What <see cref="Playthrough.Save"/> gave.</param>
        /// <param name="seed">The seed of the dice. Without it a new game takes a random one.</param>
        /// <param name="language">What the player reads and types, such as "es".</param>
        /// <param name="assignments">Such as "cattle = 40".</param>
        /// <param name="trace">Whether each step of a run comes as a <see cref="TraceEvent"/>.</param>
        public Playthrough Open(
            string? save = null,
            ulong? seed = null,
            string? language = null,
            IEnumerable<string>? assignments = null,
            bool trace = false)
        {
            if (save == null)
            {
                seed ??= BitConverter.ToUInt32(Guid.NewGuid().ToByteArray(), 0);
            }
            string options = Json.Write(new Dictionary<string, object?>
            {
                ["seed"] = seed,
                ["language"] = language,
                ["assignments"] = assignments ?? Array.Empty<string>(),
                ["trace"] = trace,
            });
            byte[]? world = save == null ? null : Native.Utf8(save, "the save");
            IntPtr reply = Native.thorp_open(handle, Native.Utf8(options, "an option"), world, out IntPtr play);
            var opened = new Native.PlaythroughHandle(play);
            Reply.Accepted(Reply.Take(reply));
            return new Playthrough(opened);
        }

        /// <summary>Frees the game. Its playthroughs go on working.</summary>
        public void Dispose() => handle.Dispose();
    }
}
