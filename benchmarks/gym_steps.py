"""Times one episode of the Gymnasium environment, and prints the figure as JSON."""

import json
import time

from sim.policies.environment import StorageEnv


def main() -> None:
    env = StorageEnv("steady")
    _, info = env.reset(seed=1)
    started, steps, over = time.perf_counter(), 0, False
    while not over:
        _, _, terminated, truncated, info = env.step(info["action_mask"].argmax())
        steps, over = steps + 1, terminated or truncated
    print(json.dumps({"step_us": (time.perf_counter() - started) / steps * 1e6}))


if __name__ == "__main__":
    main()
