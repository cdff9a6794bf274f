using System.Text.Json.Nodes;
using static Thorp.Tests.Program;

namespace Thorp.Tests;

internal static class Playing
{
    public static void TheEventsAreThoseOfTheCommand()
    {
        using var game = Game.Load(Story);
        foreach (string language in new[] { "en", "es" })
        {
            using var play = game.Open(seed: 7, language: language);
            var commands = File.ReadLines(Path.Join(Expected, "commands.jsonl"));
            var events = commands.SelectMany(command => CarryOut(play, JsonNode.Parse(command)!)).ToList();
            var expected = File.ReadLines(Path.Join(Expected, $"{language}.jsonl"))
                .Where(line => !line.Contains("\"event\":\"ready\""))
                .Select(line => JsonNode.Parse(line)!)
                .Select(each => (string?)each["event"] is "value" or "saved" ? each["value"] ?? each["world"] : each);
            Expect(events.Select(each => each is StoryEvent ? JsonNode.Parse($"{each}") : each), expected);
        }
    }

    public static void EachQuestionHasItsType()
    {
        using var game = Game.Load(Story);
        using var play = game.Open(seed: 7, language: "es");
        play.Claim("Battle");
        var opening = play.Run("ford");
        var speech = opening.OfType<TextEvent>().Last();
        Expect(speech.SpeakerName, "Hild");
        Expect(speech.Parts.Single(part => part.Emphasis).Text, "dos por cabeza");
        Expect(opening.OfType<MenuEvent>().Single().Responses[1].Label, "Pagarles.");
        Expect(Only<ChooseNameEvent>(play.Answer(1)).Default, "Wolves");
        Expect(Only<ChooseNumberEvent>(play.Answer("")).Max, 6);
        Expect(Only<ChooseFromEvent>(play.Answer(4)).Options[1], "the reeds");
        Expect(Only<ChooseYesNoEvent>(play.Answer(2)).Prompt, "Ride tonight?");
        Expect(Only<HostCallEvent>(play.Answer(false)).Arguments, new List<int> { 4, 12 });

        using var restored = game.Open(play.Save());
        restored.Claim("Battle");
        Expect(Only<HostCallEvent>(restored.Resume()).Script, "Battle");
        int? question = restored.Question;
        var later = Task.Delay(20).ContinueWith(_ => restored.Answer(true, question), TaskScheduler.Default);
        Expect(Only<OverEvent>(later.Result).Ending, "held");
        Expect(restored.Question, null);
    }

    public static void EveryFieldOfTheSchemaHasItsProperty()
    {
        var schema = JsonNode.Parse(File.ReadAllText(Path.Join(Expected, "protocol.schema.json")))!;
        var missing = new List<string>();
        foreach (var form in schema["$defs"]!["Event"]!["oneOf"]!.AsArray())
        {
            var fields = form!["properties"]!.AsObject();
            string name = Capitalised((string)fields["event"]!["const"]!);
            var type = typeof(Game).Assembly.GetType($"Thorp.{name}Event")!;
            var absent = fields.Select(field => field.Key).Where(key => type.GetProperty(Capitalised(key)) == null);
            missing.AddRange(absent.Except(["event", "is_warning", "related", "chain", "keys"]));
        }
        Expect(missing, Array.Empty<string>());
    }

    public static void AValueComesBackAsItWent()
    {
        using var game = Game.Load(Story);
        using var play = game.Open();
        var record = new SortedDictionary<string, object?>(StringComparer.Ordinal)
        {
            ["1 odd <key>"] = new List<object?>(),
            ["item"] = new Dictionary<string, object?> { ["__type"] = "x" },
            ["type"] = new object[] { " ", "", "\r\n\t\u0001\0\u2028&<🐂", -1e-7, 1e21, 0.1, true },
        };
        play.Set("cattle", record);
        Expect(play.Evaluate("cattle"), record);
    }

    public static void TheManualsExamplePlays()
    {
        var console = Console.Out;
        using var printed = new StringWriter();
        Console.SetOut(printed);
        Least.Play(Story);
        Console.SetOut(console);
        Expect($"{printed}".Split('\n')[2..4], new List<string> { "2 ways to answer", "They will be back. They know the way now." });
    }

    private static T Only<T>(IEnumerable<StoryEvent> events) => events.OfType<T>().Single();

    private static string Capitalised(string name) =>
        string.Concat(name.Split('_').Select(word => char.ToUpperInvariant(word[0]) + word[1..]));

    private static IEnumerable<object?> CarryOut(Playthrough play, JsonNode command)
    {
        string Text(string field) => (string)command[field]!;
        object? value = command["value"]?.AsValue() switch
        {
            { } truth when truth.TryGetValue(out bool isTrue) => isTrue,
            { } number when number.TryGetValue(out double size) => size,
            var text => (string?)text,
        };
        try
        {
            IEnumerable<object?> events = Text("command") switch
            {
                "claim" => play.Claim(Text("script")),
                "subscribe" => play.Subscribe(Text("name")),
                "unsubscribe" => play.Unsubscribe(Text("name")),
                "resume" => play.Resume(),
                "act" => play.Act(Text("text")),
                "run" => play.Run(Text("script")),
                "answer" => play.Answer(value),
                "abandon" => play.Abandon(),
                "undo" => play.Undo(),
                "set" => play.Set(Text("name"), value),
                "advance" => play.Advance(Text("span")),
                "offers" => [play.Offers()],
                "status" => play.Status(),
                "evaluate" => [play.Evaluate(Text("expression"))],
                "save" => [play.Save()],
                var other => throw new InvalidDataException(other),
            };
            return events.Where(each => each is not ReadyEvent);
        }
        catch (ThorpException refusal)
        {
            return refusal.Errors;
        }
    }
}
