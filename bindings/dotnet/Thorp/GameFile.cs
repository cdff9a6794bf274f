#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Thorp
{
    /// <summary>One file of a game.</summary>
    public sealed class GameFile
    {
        /// <param name="path">Its place within the game's folder, such as "scenes/ford.osl".</param>
        /// <param name="bytes">Its content.</param>
        /// <param name="folder">The name of that folder. Each folder after a game's first is a mod.</param>
        public GameFile(string path, byte[] bytes, string folder = "")
        {
            Path = path ?? throw new ArgumentNullException(nameof(path));
            Bytes = bytes ?? throw new ArgumentNullException(nameof(bytes));
            Folder = folder ?? throw new ArgumentNullException(nameof(folder));
        }

        public GameFile(string path, string text, string folder = "") : this(path, Encoding.UTF8.GetBytes(text), folder) { }

        public string Path { get; }
        public byte[] Bytes { get; }
        public string Folder { get; }

        /// <summary>Reads a game's files from the disk, in the order in which the thorp command takes them.</summary>
        public static IReadOnlyList<GameFile> ReadFolder(string folder)
        {
            var files = new List<GameFile>();
            Walk(new DirectoryInfo(folder), folder, "", files);
            if (files.Count == 0)
            {
                throw new FileNotFoundException($"{folder} holds no game: it has no .osl or .dat file");
            }
            return files;
        }

        private static void Walk(DirectoryInfo here, string folder, string within, List<GameFile> files)
        {
            foreach (var entry in here.GetFileSystemInfos().OrderBy(entry => entry.Name, StringComparer.Ordinal))
            {
                if (entry.Name[0] == '.')
                {
                    continue;
                }
                if (entry is DirectoryInfo inner)
                {
                    Walk(inner, folder, $"{within}{entry.Name}/", files);
                }
                else if (Regex.IsMatch(entry.Name, @"(?i)\.(osl|dat|toml|po|png)$"))
                {
                    files.Add(new GameFile(within + entry.Name, File.ReadAllBytes(entry.FullName), folder));
                }
            }
        }
    }
}
