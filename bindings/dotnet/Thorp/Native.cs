#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Thorp
{
    /// <summary>The functions of thorp.h.</summary>
    internal static class Native
    {
#if THORP_STATIC || (UNITY_IOS && !UNITY_EDITOR)
        private const string Library = "__Internal";
#else
        private const string Library = "thorp_c";
#endif
        private const CallingConvention Cdecl = CallingConvention.Cdecl;

        [StructLayout(LayoutKind.Sequential)]
        internal struct File
        {
            public IntPtr Folder;
            public IntPtr Path;
            public IntPtr Bytes;
            public UIntPtr Length;
        }

        internal sealed class GameHandle : SafeHandle
        {
            public GameHandle(IntPtr game) : base(IntPtr.Zero, true) => SetHandle(game);

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                thorp_free_game(handle);
                return true;
            }
        }

        internal sealed class PlaythroughHandle : SafeHandle
        {
            public PlaythroughHandle(IntPtr play) : base(IntPtr.Zero, true) => SetHandle(play);

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                thorp_free_playthrough(handle);
                return true;
            }
        }

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr thorp_load(File[] files, UIntPtr count, out IntPtr game);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr thorp_open(GameHandle game, byte[] options, byte[]? save, out IntPtr play);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr thorp_send(PlaythroughHandle play, byte[] command);

        [DllImport(Library, CallingConvention = Cdecl)]
        private static extern void thorp_free_reply(IntPtr reply);

        [DllImport(Library, CallingConvention = Cdecl)]
        private static extern void thorp_free_game(IntPtr game);

        [DllImport(Library, CallingConvention = Cdecl)]
        private static extern void thorp_free_playthrough(IntPtr play);

        /// <summary>A text as C takes it.</summary>
        internal static byte[] Utf8(string text, string what)
        {
            if (text.IndexOf('\0') >= 0)
            {
                throw new ArgumentException($"{what} holds a zero character, where C would cut it short");
            }
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        /// <summary>Copies a reply, and frees it.</summary>
        internal static string Take(IntPtr reply)
        {
            try
            {
                int length = 0;
                while (Marshal.ReadByte(reply, length) != 0)
                {
                    length++;
                }
                var bytes = new byte[length];
                Marshal.Copy(reply, bytes, 0, length);
                return Encoding.UTF8.GetString(bytes);
            }
            finally
            {
                thorp_free_reply(reply);
            }
        }
    }
}
