#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;

namespace Thorp
{
    /// <summary>
    /// Values to JSON and back. .NET Standard has one reader of JSON, which shows it as XML: each value is an
    /// element whose attribute "type" says what it is.
    /// </summary>
    internal static class Json
    {
        // A list may hold itself. The engine reads no JSON that is deeper than this.
        private const int Deepest = 128;

        internal static object? Read(string json)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(json);
            using var reader = JsonReaderWriterFactory.CreateJsonReader(bytes, XmlDictionaryReaderQuotas.Max);
            reader.MoveToContent();
            return ReadValue(reader);
        }

        internal static string Write(object? value)
        {
            using var bytes = new MemoryStream();
            using var writer = JsonReaderWriterFactory.CreateJsonWriter(bytes);
            WriteValue(writer, "root", value, 0);
            writer.Flush();
            return Encoding.UTF8.GetString(bytes.ToArray());
        }

        private static object? ReadValue(XmlReader reader)
        {
            string type = reader.GetAttribute("type");
            if (type != "array" && type != "object")
            {
                string text = reader.ReadElementContentAsString();
                return type switch
                {
                    "number" => XmlConvert.ToDouble(text),
                    "boolean" => text == "true",
                    "null" => null,
                    _ => text,
                };
            }
            var items = new List<object?>();
            var fields = new Dictionary<string, object?>();
            // The reader takes a first field of this name for an attribute.
            if (reader.GetAttribute("__type") is string firstField)
            {
                fields["__type"] = firstField;
            }
            reader.ReadStartElement();
            while (reader.IsStartElement())
            {
                if (type == "array")
                {
                    items.Add(ReadValue(reader));
                }
                else
                {
                    // A key that is no name in XML comes as an attribute.
                    fields[reader.GetAttribute("item") ?? reader.LocalName] = ReadValue(reader);
                }
            }
            reader.ReadEndElement();
            return type == "array" ? items : (object)fields;
        }

        private static void WriteValue(XmlWriter writer, string name, object? value, int depth)
        {
            if (depth > Deepest)
            {
                throw new ArgumentException("this value holds itself, or is nested too deeply");
            }
            writer.WriteStartElement(name);
            writer.WriteAttributeString("type", TypeOf(value));
            switch (value)
            {
                case null:
                    break;
                case string text:
                    writer.WriteString(text);
                    break;
                case IDictionary fields:
                    foreach (DictionaryEntry field in fields)
                    {
                        string key = field.Key as string ?? throw new ArgumentException("a record's keys are texts");
                        WriteValue(writer, key, field.Value, depth + 1);
                    }
                    break;
                case IEnumerable items:
                    foreach (object? item in items)
                    {
                        WriteValue(writer, "item", item, depth + 1);
                    }
                    break;
                default:
                    writer.WriteValue(value);
                    break;
            }
            writer.WriteEndElement();
        }

        private static string TypeOf(object? value) => value switch
        {
            null => "null",
            bool => "boolean",
            string => "string",
            int or long or short or byte or sbyte or uint or ulong or ushort or float or double or decimal => "number",
            IDictionary => "object",
            IEnumerable => "array",
            _ => throw new ArgumentException(
                $"a script cannot take a {value.GetType()}; give it a number, a string, a bool, null, a list or a dictionary"),
        };
    }
}
