extends RefCounted
## Emits a story's events as signals, in the order in which they happened.
##
## A handler may give the next command. Its events then wait behind those that are not yet told, so
## that a story which answers itself for ever does not fill the stack.

## Every Node has a `script` and a `ready` already.
const RENAMED := {script = "script_started", end = "script_ended", ready = "replied"}
## These are what a method returns.
const UNTOLD: Array[String] = ["value", "saved", "offers", "status"]

var _untold: Array = []
var _is_telling := false


func emit_in_order(story: Node, events: Array) -> void:
	_untold.append_array(events)
	if _is_telling:
		return
	_is_telling = true
	while _untold:
		var batch := _untold
		_untold = []
		for event: Dictionary in batch:
			# A handler may have freed it.
			if is_instance_valid(story):
				_emit(story, event)
	_is_telling = false


static func _emit(story: Node, event: Dictionary) -> void:
	if story.prints_errors and event.event == "error":
		push_error(described(event))
	elif story.prints_errors and event.event == "warning":
		push_warning(described(event))
	if event.event not in UNTOLD:
		story.emit_signal(RENAMED.get(event.event, event.event), event)


## An error or a warning as it stands in Godot's output.
static func described(event: Dictionary) -> String:
	var lines: String = event.text
	if event.has("file"):
		lines = "%s:%d: %s\n  %s" % [event.file, event.line, event.text, event.source]
	if event.has("hint"):
		lines += "\n  help: " + event.hint
	return lines
