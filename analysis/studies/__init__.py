"""The planner's questions: which variant is better, how many vehicles, how much demand."""
