"""Trains the expert. docs/expert.md has the method."""

from .course import Course
from .riffifi import RiffifiCourse
from .vabanque import VabanqueCourse

COURSES: dict[str, type[Course]] = {"vabanque": VabanqueCourse, "riffifi": RiffifiCourse}
