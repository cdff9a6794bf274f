#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Thorp
{
    /// <summary>An event or a part of one, whose properties read the fields of its JSON.</summary>
    public abstract class Fields
    {
        private Dictionary<string, object?> fields = null!;

        private protected Fields() { }

        /// <summary>A field by its name in the protocol, or null. It also reaches those of a later engine.</summary>
        public object? this[string name] => fields.TryGetValue(name, out object? value) ? value : null;

        internal static T Fill<T>(T empty, object? json) where T : Fields
        {
            empty.fields = (Dictionary<string, object?>)json!;
            return empty;
        }

        private protected string TextAt(string name) => (string)this[name]!;

        private protected string? MaybeTextAt(string name) => (string?)this[name];

        private protected bool IsSet(string name) => this[name] is true;

        private protected double NumberAt(string name) => (double)this[name]!;

        private protected int? MaybeWholeAt(string name) => (int?)(double?)this[name];

        private protected IReadOnlyList<object?> ValuesAt(string name) =>
            (IReadOnlyList<object?>?)this[name] ?? Array.Empty<object?>();

        private protected IReadOnlyList<string> TextsAt(string name) => ValuesAt(name).Cast<string>().ToList();

        private protected IReadOnlyList<T> ListAt<T>(string name, Func<T> make) where T : Fields =>
            ListOf(ValuesAt(name), make);

        private protected static IReadOnlyList<T> ListOf<T>(object? json, Func<T> make) where T : Fields =>
            ((IEnumerable<object?>)json!).Select(item => Fill(make(), item)).ToList();
    }
}
