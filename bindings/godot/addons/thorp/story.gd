class_name ThorpStory
extends Node
## Plays a Thorp game. Its methods are the protocol's commands, and its signals are the events.
##
## Each signal has the event's fields in a Dictionary. A command gives [code]false[/code] if it was
## refused, and [signal error] then says why.

## A scene or another script starts: name, kind, and perhaps picture and side.
signal script_started(event: Dictionary)
## That script has ended: name.
signal script_ended(event: Dictionary)
## A paragraph: text, and perhaps speaker, speaker_name, tags, id and parts.
signal text(event: Dictionary)
## A line of the saga: text, year, season.
signal saga(event: Dictionary)
## What people read of an action: to, text, and player if the player is among them.
signal message(event: Dictionary)
## Somebody came or went: who, from, to.
signal moved(event: Dictionary)
## The outcome of [method act]: worked.
signal acted(event: Dictionary)
## Music, a sound, a picture or a speaker: cue, value.
signal cue(event: Dictionary)
## A contest was decided: who, skill, opposition, won, margin.
signal contest(event: Dictionary)
## A question: responses, advice. Answer with a response's number.
signal menu(event: Dictionary)
## A question: prompt. Answer with a bool.
signal choose_yes_no(event: Dictionary)
## A question: prompt, default. Answer with a String.
signal choose_name(event: Dictionary)
## A question: prompt, min, max. Answer with a number.
signal choose_number(event: Dictionary)
## A question: prompt, options, values. Answer with a position from 1.
signal choose_from(event: Dictionary)
## A call of a claimed script: script, arguments. Answer with what it returns.
signal host_call(event: Dictionary)
## The new value of a subscription: name, value.
signal changed(event: Dictionary)
## The game is over: ending.
signal over(event: Dictionary)
## A step of a run, if the story was opened with trace: file, line, text.
signal trace(event: Dictionary)
## Something looks wrong, but the game goes on: text, and perhaps hint, code, file and line.
signal warning(event: Dictionary)
## Something failed: text, and perhaps hint, code, file and line.
signal error(event: Dictionary)
## A command's last signal: ok, waiting, and question if one waits.
signal replied(event: Dictionary)

const Files := preload("files.gd")
const Signals := preload("signals.gd")

## The game's folder.
@export_dir var folder := "res://story"
## Folders that are laid over it, in order.
@export_dir var mods: Array[String] = []
## The language that the player reads, such as "es". It takes effect at the next [method open].
@export var language := ""
## Whether errors and warnings go to Godot's output too.
@export var prints_errors := true

## The number of the question that waits, or 0.
var question := 0

var _engine: ThorpEngine
var _signals := Signals.new()
var _loaded_folders: Array[String] = []
var _is_open := false
## Claims and subscriptions, which a save does not hold. Each is sent again after [method open].
var _standing: Array[Dictionary] = []
var _bound: Dictionary[String, Callable] = {}
## Each playthrough numbers its questions from 1, so a late answer must know which one it is for.
var _times_opened := 0
var _question_being_answered := 0


## Starts a new game, or goes on from a save. The options are seed, save, assignments and trace.
## Nothing is played before the next command. If it fails, what was open goes on.
func open(options := {}) -> bool:
	if not _is_on_main_thread():
		return false
	if not _load_game():
		return false
	var defaults := {}
	if not options.has("save"):
		defaults.seed = randi()
	if language:
		defaults.language = language
	var events: Array = _engine.open(defaults.merged(options, true))
	var reply: Dictionary = events.back()
	if reply.ok:
		_is_open = true
		_times_opened += 1
		_question_being_answered = 0
		for command in _standing:
			events = events.slice(0, -1) + _engine.send(command)
	_tell(events)
	return reply.ok


## Does what is pending: the opening of a new game, or the question that a save waits at.
func resume() -> bool:
	return _is_done({command = "resume"})


## Plays a script, whatever its condition.
func run(script_name: String, arguments := []) -> bool:
	return _is_done({command = "run", script = script_name, arguments = arguments})


## Passes time, such as "1 season".
func advance(span: String) -> bool:
	return _is_done({command = "advance", span = span})


## Answers the waiting question. Given an earlier [member question], it answers only that one.
func answer(value: Variant, to_question := 0) -> bool:
	var command := {command = "answer", value = value}
	if to_question:
		command.question = to_question
	return _is_done(command)


## Drops the waiting run.
func abandon() -> bool:
	return _is_done({command = "abandon"})


## Does what a player would type. The ids may be who, thing and target. Gives whether it worked.
func act(line: String, ids := {}) -> bool:
	var acts := _ask(ids.merged({command = "act", text = line}), "acted")
	return not acts.is_empty() and acts[0].worked


## Takes back the last command that changed the world.
func undo() -> bool:
	return _is_done({command = "undo"})


## Stores a value in a variable or an entity's property.
func set_value(place: String, value: Variant) -> bool:
	return _is_done({command = "set", name = place, value = value})


## The value of a pure expression, or null if it has none.
func evaluate(expression: String) -> Variant:
	var values := _ask({command = "evaluate", expression = expression}, "value")
	return values[0].value if values else null


## What the player could do now: actions, exits and things.
func offers() -> Dictionary:
	var found := _ask({command = "offers"}, "offers")
	return found[0] if found else {actions = [], exits = [], things = []}


## The status pages that can be seen, or the one that is named: name, label and lines of each.
func status(page := "") -> Array[Dictionary]:
	return _ask({command = "status", name = page} if page else {command = "status"}, "status")


## The text of a save, for [method open]. It is empty if nothing could be saved.
func save() -> String:
	var saves := _ask({command = "save"}, "saved")
	return saves[0].world if saves else ""


## Takes over a @host script, whose calls then come as [signal host_call].
func claim(script_name: String) -> bool:
	return _stands({command = "claim", script = script_name})


## Has a callable do the work of a @host script. It may await; what it returns is the answer.
func bind(script_name: String, callable: Callable) -> bool:
	if not claim(script_name):
		return false
	# What it replaces may have been freed in the midst of its work, and will never answer.
	if script_name.to_lower() in _bound:
		_question_being_answered = 0
	_bound[script_name.to_lower()] = callable
	return true


## Reports an expression's value in [signal changed], now and whenever it changes.
func subscribe(expression: String) -> bool:
	return _stands({command = "subscribe", name = expression})


## Ends a subscription.
func unsubscribe(expression: String) -> bool:
	if not _is_done({command = "unsubscribe", name = expression}):
		return false
	_standing.erase({command = "subscribe", name = expression})
	return true


func _stands(command: Dictionary) -> bool:
	if not _is_done(command):
		return false
	if command not in _standing:
		_standing.append(command)
	return true


func _is_done(command: Dictionary) -> bool:
	var replies := _ask(command, "ready")
	return not replies.is_empty() and replies.back().ok


## Carries out a command, and gives those of its events that are of one kind.
func _ask(command: Dictionary, kind: String) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	if not _is_on_main_thread():
		return found
	if not _is_open and not open():
		return found
	var events: Array = _engine.send(command)
	for event: Dictionary in events:
		if event.event == kind:
			found.append(event)
	_tell(events)
	return found


func _load_game() -> bool:
	var folders: Array[String] = [folder]
	folders.append_array(mods)
	if folders == _loaded_folders:
		return true
	var files: Array[PackedStringArray] = []
	for each in folders:
		var paths := (
			Files.list(each) if DirAccess.dir_exists_absolute(each) else PackedStringArray()
		)
		if paths.is_empty():
			_refuse("%s holds no game" % each, "set `folder` to a folder with .osl or .dat files")
			return false
		files.append(paths)

	if not _engine:
		_engine = ThorpEngine.new()
	for index in folders.size():
		for path in files[index]:
			var content := FileAccess.get_file_as_bytes(folders[index].path_join(path))
			_engine.add_file(folders[index], path, content)
	var events: Array = _engine.load_game()
	var is_loaded: bool = events.back().ok
	_loaded_folders.assign(folders if is_loaded else [])
	_tell(events.slice(0, -1))
	return is_loaded


func _tell(events: Array) -> void:
	if events and events.back().event == "ready":
		question = events.back().get("question", 0)
	for event: Dictionary in events:
		if event.event == "host_call" and event.script.to_lower() in _bound:
			_call_host.call_deferred(event, question, _times_opened)
	_signals.emit_in_order(self, events)


func _call_host(event: Dictionary, number: int, opening: int) -> void:
	# The story may have moved on, and `resume` and `set_value` put a waiting question again.
	if opening != _times_opened or number != question or number == _question_being_answered:
		return
	var callable := _bound[event.script.to_lower()]
	if not callable.is_valid():
		_refuse("what `%s` was bound to has been freed" % event.script, "bind it again, and resume")
		return
	_question_being_answered = number
	var result: Variant = await callable.callv(event.arguments)
	if opening != _times_opened:
		return
	_question_being_answered = 0
	answer(result, number)


func _is_on_main_thread() -> bool:
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		return true
	_refuse.call_deferred("a story was used from another thread", "use `call_deferred`")
	return false


func _refuse(cause: String, hint: String) -> void:
	_tell([{event = "error", text = cause, hint = hint}])
