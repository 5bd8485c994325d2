package dev.lockstep.compiler.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchedulerTest {
  private static final int UNITS = 3;
  private static final int PORT = UNITS;
  private static final Budget SMALL = Budget.effort(1, 1).part(0.2);

  private static List<Alternative> on(int... units) {
    return IntStream.of(units).mapToObj(unit -> Alternative.of(Claim.exclusive(unit, 0))).toList();
  }

  private static Schedule schedule(DependenceGraph graph, Placer placer, Budget budget) {
    return Scheduler.schedule(graph, new Reservations(PORT + 1), placer, budget);
  }

  private static DependenceGraph randomGraph(long seed, int size) {
    Random random = new Random(seed);
    DependenceGraph graph = new DependenceGraph();
    for (int op = 0; op < size; op++) {
      List<Alternative> alternatives = new ArrayList<>();
      for (int i = random.nextInt(2); i >= 0; i--) {
        alternatives.add(
            Alternative.of(
                Claim.exclusive(random.nextInt(UNITS), 0),
                new Claim(PORT, random.nextInt(2), random.nextInt(2))));
      }
      if (random.nextInt(4) == 0) {
        graph.addHelper(alternatives);
      } else {
        graph.add(alternatives);
      }
      for (int i = op == 0 ? 0 : random.nextInt(3); i > 0; i--) {
        int from = Math.max(0, op - 1 - random.nextInt(12));
        int base = random.nextInt(3);
        graph.depend(from, op, (a, b) -> base + a - b, 0);
        graph.need(op, random.nextInt(alternatives.size()), from);
      }
    }
    return graph;
  }

  private static void assertLegal(DependenceGraph graph, Schedule schedule) {
    Map<List<Integer>, Long> taken = new HashMap<>();
    Set<Integer> helpers = new HashSet<>();
    Set<Integer> needed = new HashSet<>();
    for (int op = 0; op < graph.size(); op++) {
      int alternative = schedule.alternative(op);
      if (alternative == Schedule.SKIPPED) {
        assertThat(graph.isHelper(op)).isTrue();
        continue;
      }
      if (graph.isHelper(op)) {
        helpers.add(op);
      }
      assertThat(schedule.time(op)).isBetween(0, schedule.length() - 1);
      for (Claim claim : graph.alternatives(op).get(alternative).claims()) {
        Long other =
            taken.put(List.of(claim.resource(), schedule.time(op) + claim.offset()), claim.token());
        assertThat(other == null || (other == claim.token() && other != Claim.EXCLUSIVE)).isTrue();
      }
      for (DependenceGraph.Edge edge : graph.incoming(op)) {
        int before = schedule.alternative(edge.from());
        if (before != Schedule.SKIPPED) {
          assertThat(schedule.time(op) - schedule.time(edge.from()))
              .isGreaterThanOrEqualTo(edge.latency().between(before, alternative));
        }
      }
      graph.needs(op).stream()
          .filter(need -> need.alternative() == alternative && graph.isHelper(need.helper()))
          .forEach(need -> needed.add(need.helper()));
    }
    assertThat(helpers).isEqualTo(needed);
    assertThat(schedule.length()).isGreaterThanOrEqualTo(graph.lowerBound());
  }

  @Test
  void randomGraphsGetLegalSchedulesThatTheSearchShortens() {
    int saved = 0;
    for (int seed = 0; seed < 40; seed++) {
      DependenceGraph graph = randomGraph(seed, seed < 36 ? 2 * seed : 600);
      Schedule quick = schedule(graph, Placer.ANYWHERE, Budget.QUICK);
      Schedule searched = schedule(graph, Placer.ANYWHERE, SMALL);
      assertLegal(graph, quick);
      assertLegal(graph, searched);
      assertThat(searched.length()).isLessThanOrEqualTo(quick.length());
      saved += quick.length() - searched.length();
    }
    assertThat(saved).isGreaterThan(20);
  }

  @Test
  void aBudgetWithoutTimeRepeatsItself() {
    DependenceGraph graph = randomGraph(7, 60);
    assertThat(schedule(graph, Placer.ANYWHERE, SMALL))
        .usingRecursiveComparison()
        .isEqualTo(schedule(graph, Placer.ANYWHERE, SMALL));
  }

  @Test
  void aHelperIsIssuedIfItOpensASecondUnit() {
    DependenceGraph graph = new DependenceGraph();
    int constant = graph.addHelper(on(1));
    for (int i = 0; i < 9; i++) {
      int op = graph.add(on(0, 1));
      graph.depend(constant, op, (_, unit) -> unit == 1 ? 1 : Latency.NONE, 0);
      graph.need(op, 1, constant);
    }
    assertThat(schedule(graph, Placer.ANYWHERE, Budget.QUICK).length()).isEqualTo(9);
    assertThat(schedule(graph, Placer.ANYWHERE, SMALL).length()).isEqualTo(5);
  }

  @Test
  void negativeLatenciesFillDelaySlots() {
    DependenceGraph graph = new DependenceGraph();
    IntStream.range(0, 6).forEach(_ -> graph.add(on(0)));
    int branch = graph.add(List.of(new Alternative(List.of(Claim.exclusive(1, 0)), 4)));
    IntStream.range(0, branch).forEach(op -> graph.depend(op, branch, -3));
    Schedule schedule = schedule(graph, Placer.ANYWHERE, Budget.QUICK);
    assertThat(schedule.time(branch)).isEqualTo(2);
    assertThat(schedule.length()).isEqualTo(6);
  }

  @Test
  void thePlacerEndsInTheStateOfTheSchedule() {
    DependenceGraph graph = randomGraph(3, 50);
    Deque<int[]> stack = new ArrayDeque<>();
    Placer evenTimes =
        new Placer() {
          @Override
          public boolean place(int operation, int alternative, int time, int hint) {
            return time % 2 == 0 && stack.add(new int[] {operation, time});
          }

          @Override
          public void skip(int operation) {
            stack.add(new int[] {operation, 0});
          }

          @Override
          public void undo(int operation) {
            assertThat(stack.removeLast()[0]).isEqualTo(operation);
          }
        };
    Schedule schedule = schedule(graph, evenTimes, SMALL);
    assertLegal(graph, schedule);
    assertThat(stack).hasSize(50).allMatch(entry -> schedule.time(entry[0]) == entry[1]);
  }

  @Test
  void aDeadEndIsLeftByPlacingEarlierOperationsLater() {
    DependenceGraph graph = new DependenceGraph();
    IntStream.range(0, 5).forEach(_ -> graph.add(on(0)));
    int producer = graph.add(on(1));
    int consumer = graph.add(on(0));
    IntStream.range(0, consumer).forEach(op -> graph.depend(op, consumer, 1));
    int[] times = new int[graph.size()];
    Placer forwardOnly =
        (op, _, time, _) -> {
          times[op] = time;
          return op != consumer || time == times[producer] + 1;
        };
    Schedule schedule = schedule(graph, forwardOnly, SMALL);
    assertThat(schedule.time(producer)).isEqualTo(4);
    assertThat(schedule.length()).isEqualTo(6);
  }

  @Test
  void anOperationThatFitsNowhereIsNamed() {
    assertThatThrownBy(() -> schedule(randomGraph(1, 30), (_, _, _, _) -> false, SMALL))
        .isInstanceOf(StuckException.class);
    DependenceGraph graph = new DependenceGraph();
    IntStream.range(0, 30).forEach(_ -> graph.add(on(0)));
    assertThatThrownBy(() -> schedule(graph, (op, _, _, _) -> op != 17, SMALL))
        .hasMessageContaining("operation 17");
  }
}
