"""The timetable: who may be where and when, and the search that books new plans in it."""
