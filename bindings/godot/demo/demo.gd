extends MarginContainer
## Shows a story: its prose and speech, every kind of question, its actions and its status pages.

const SAVE := "user://save.toml"

@onready var story: ThorpStory = %Story
@onready var prose: RichTextLabel = %Prose
@onready var choices: VBoxContainer = %Choices


func _ready() -> void:
	story.bind("Battle", _fight)
	_do(story.run.bind("ford"))


## Every command goes through here, so that the buttons and the status are never out of date.
func _do(command: Callable) -> void:
	for old in choices.get_children():
		old.hide()
		old.queue_free()
	if not command.call() and story.question:
		story.resume()
	for action: Dictionary in story.offers().actions:
		_offer(action.label, story.act.bind(action.name), action.has("locked"))
	%Status.clear()
	for page in story.status():
		%Status.push_bold()
		%Status.add_text(page.label)
		%Status.pop()
		%Status.add_text("\n" + "\n".join(page.lines))


func _fight(ours: int, theirs: int) -> bool:
	var is_won: bool = await %Battle.fight(ours, theirs)
	_do.call_deferred(func() -> bool: return true)
	return is_won


# `add_text`, unlike `append_text`, never takes a game's or a player's words for BBCode.
func _show_text(event: Dictionary) -> void:
	if event.has("speaker_name"):
		prose.push_color(Color.SANDY_BROWN)
		prose.add_text(event.speaker_name + ": ")
		prose.pop()
	for part: Dictionary in event.get("parts", [event]):
		if part.get("emphasis") or part.get("strong"):
			prose.push_italics()
		prose.add_text(part.text)
		prose.pop_all()
	prose.newline()


func _show_end(_event: Dictionary) -> void:
	prose.add_text("THE END\n")


func _ask_menu(event: Dictionary) -> void:
	for response: Dictionary in event.responses:
		_offer(response.label, story.answer.bind(response.number), response.has("locked"))


func _ask_yes_no(event: Dictionary) -> void:
	_show_text({text = event.prompt})
	_offer("Yes", story.answer.bind(true))
	_offer("No", story.answer.bind(false))


func _ask_from(event: Dictionary) -> void:
	_show_text({text = event.prompt})
	for index: int in event.options.size():
		_offer(event.options[index], story.answer.bind(index + 1))


func _ask_typed(event: Dictionary) -> void:
	_show_text({text = event.prompt})
	var field := LineEdit.new()
	field.placeholder_text = (
		event.default if "default" in event else "%s to %s" % [event.min, event.max]
	)
	field.text_submitted.connect(func(typed: String) -> void: _do(story.answer.bind(typed)))
	choices.add_child(field)
	field.grab_focus()


func _offer(label: String, command: Callable, is_locked := false) -> void:
	var button := Button.new()
	button.text = label
	button.disabled = is_locked
	button.pressed.connect(_do.bind(command))
	choices.add_child(button)


func _save() -> void:
	var file := FileAccess.open(SAVE, FileAccess.WRITE)
	var is_saved := file != null and file.store_string(story.save())
	_show_text({text = "Saved." if is_saved else "The game could not be saved."})


func _load() -> void:
	if story.open({save = FileAccess.get_file_as_string(SAVE)}):
		prose.clear()
		_do(story.resume)
