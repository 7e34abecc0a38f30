"""Runs the retail tasks with a scripted customer: python -m benchmarks.retail DATA"""

import argparse
from pathlib import Path

from benchmarks.retail.backend import Shop
from benchmarks.retail.building import build
from benchmarks.retail.scripted import Customer
from benchmarks.retail.tasks import database, is_solved, load


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of policy.md, db.json and tasks.json")
    parser.add_argument("--only", nargs="+", metavar="ID", help="run and print these tasks")
    options = parser.parse_args()
    for name in ("policy.md", "db.json", "tasks.json"):
        if not (options.data / name).is_file():
            parser.error(f"{options.data} has no {name}.")
    tasks = [task for task in load(options.data) if not options.only or task.id in options.only]
    if not tasks:
        parser.error("There is no such task.")
    solved = idle = turns = 0
    for task in tasks:
        shop = Shop(database(options.data))
        idle += is_solved(task, shop)
        with build(shop, options.data) as agent:
            customer = Customer(task, Shop(shop.database), agent)
            customer.talk()
        is_right = is_solved(task, shop)
        solved, turns = solved + is_right, turns + len(customer.transcript)
        if options.only or not is_right:
            print(f"Task {task.id}: {'solved' if is_right else 'FAILED'}")
            for said, reply in customer.transcript:
                print(f"  > {said}\n  {reply}")
    print(f"Solved {solved} of {len(tasks)} ({solved / len(tasks):.1%}).")
    print(f"Doing nothing solves {idle}. {turns} turns, {turns / len(tasks):.1f} a task.")


if __name__ == "__main__":
    main()
