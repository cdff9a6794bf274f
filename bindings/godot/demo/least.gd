extends Node

func _ready() -> void:
	var story := ThorpStory.new()
	add_child(story)
	story.folder = "res://story"
	story.text.connect(func(event): print(event.text))
	story.menu.connect(func(event): story.answer(event.responses[1].number))
	story.run("ford")
