"""Fair turns, on a timer that only the work itself moves."""

from vabanque_server.clients.outbox import Outbox
from vabanque_server.clients.scheduler import Scheduler


class Bench:
    def __init__(self):
        self.time, self.served = 0.0, []
        self.scheduler = Scheduler(Outbox(None, lambda: None), lambda: self.time)

    def round(self):
        self.served = []
        self.scheduler.run_round()
        return self.served


class Worker:
    def __init__(self, bench, name, address, cost, requests=10**9):
        self.bench, self.name, self.address, self.cost = bench, name, address, cost
        self.used, self.last_cost, self.requests = 0.0, 0.0, requests
        self.was_served = False
        bench.scheduler.submit(self)

    def work(self):
        self.bench.time += self.cost
        self.bench.served.append(self.name)
        self.requests -= 1
        return self.requests > 0


def test_a_light_address_goes_first_and_is_committed_before_a_heavy_one_goes_on():
    bench = Bench()
    for _ in range(256):
        Worker(bench, "heavy", "a", 0.03)
    assert bench.round() == ["heavy"]
    for _ in range(3):
        Worker(bench, "light", "b", 0.0001, requests=1)
    assert [bench.round(), bench.round()] == [["light"] * 3, ["heavy"]]


def test_many_connections_win_an_address_no_more_time():
    bench = Bench()
    for _ in range(100):
        Worker(bench, "many", "a", 0.001)
    Worker(bench, "one", "b", 0.001)
    for _ in range(50):  # until the connections are paid for
        bench.round()
    served = [name for _ in range(50) for name in bench.round()]
    assert abs(served.count("many") - served.count("one")) <= 1


def test_within_an_address_a_light_client_goes_first():
    bench = Bench()
    for _ in range(5):
        Worker(bench, "looping", "class", 0.03)
    for _ in range(6):
        bench.round()
    Worker(bench, "classmate", "class", 0.0001, requests=1)
    assert bench.round()[0] == "classmate"


def test_idle_time_is_not_saved_up():
    bench = Bench()
    late = Worker(bench, "late", "a", 0.001, requests=1)
    Worker(bench, "busy", "b", 0.001)
    for _ in range(100):
        bench.round()
    late.requests = 1000
    bench.scheduler.submit(late)
    assert bench.round().count("busy") >= 3


def test_deferred_jobs_run_in_order_before_the_addresss_requests():
    bench = Bench()
    Worker(bench, "request", "a", 0.001, requests=1)
    for name in ("first", "second"):
        bench.scheduler.defer("a", lambda name=name: bench.served.append(name))
    assert bench.round() == ["first", "second", "request"]


def test_new_connections_count_against_their_address():
    bench = Bench()
    for _ in range(1000):
        Worker(bench, "refused", "a", 0.0001, requests=1)
    Worker(bench, "player", "b", 0.0001)
    served = [name for _ in range(5) for name in bench.round()]
    assert served.count("player") > 3 * served.count("refused") > 0


def test_light_clients_of_one_address_are_served_as_they_come():
    bench = Bench()
    costs = {"payout": 0.0015, "chip": 0.0001, "card": 0.0002}
    workers = [Worker(bench, name, "class", cost, requests=1) for name, cost in costs.items()]
    for _ in range(5):
        assert bench.round() == list(costs)
        for worker in workers:
            bench.scheduler.submit(worker)
