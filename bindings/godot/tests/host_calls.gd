extends "suite.gd"

const VICTORY := ["We held the ford.", "Nobody has ever been so proud of so little water."]

var battles := []


func test_a_bound_callable_answers_some_frames_later() -> void:
	story.bind("battle", _battle)
	play_until_battle()
	await frames(2)
	expect(texts(), [])
	story.resume()
	await frames(6)
	expect(battles, [[4, 12]])
	expect(heard[-2], {"event": "over", "ending": "held"})
	expect(texts(), VICTORY)


func test_a_save_in_the_midst_of_a_battle_fights_it_again() -> void:
	story.bind("Battle", _battle)
	play_until_battle()
	await frames(2)
	story.open({save = story.save()})
	await frames(6)
	expect(texts(), [])
	story.resume()
	await frames(8)
	expect(battles.size(), 2)
	expect(texts(), VICTORY)


func test_a_late_result_answers_no_other_question() -> void:
	story.bind("Battle", _battle)
	play_until_battle()
	await frames(2)
	story.undo()
	await frames(6)
	expect(texts("error"), ["that answer is for a question that no longer waits"])


func test_a_freed_host_is_an_error_and_can_be_replaced() -> void:
	var host := Node.new()
	story.bind("Battle", host.is_ancestor_of)
	host.free()
	play_until_battle()
	await frames(2)
	expect(texts("error"), ["what `Battle` was bound to has been freed"])
	story.bind("Battle", _battle)
	story.resume()
	await frames(8)
	expect(texts(), VICTORY)


func test_a_story_may_be_freed_in_the_midst_of_a_battle() -> void:
	story.bind("Battle", _battle)
	play_until_battle()
	await frames(2)
	story.free()
	await frames(6)
	expect(battles.size(), 1)
	expect(heard.size(), 0)


func _battle(ours: int, theirs: int) -> bool:
	battles.append([ours, theirs])
	await frames(4)
	return true
