package dev.lockstep.compiler.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.schedule.DependenceGraph.Edge;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Bounds on the interval, and schedules that are verified apart from the scheduler's own counts.
 */
class ModuloSchedulerTest {
  private static final int UNITS = 2;

  private static List<Alternative> anyUnit() {
    return IntStream.range(0, UNITS)
        .mapToObj(unit -> Alternative.of(Claim.exclusive(unit, 0)))
        .toList();
  }

  private static DependenceGraph chain(int length, int latency) {
    DependenceGraph graph = new DependenceGraph();
    for (int i = 0; i < length; i++) {
      graph.add(anyUnit());
      if (i > 0) {
        graph.depend(i - 1, i, latency);
      }
    }
    return graph;
  }

  private static Optional<Schedule> schedule(ModuloScheduler scheduler, int interval) {
    Optional<Schedule> found =
        scheduler.schedule(interval, ModuloScheduler.OPEN, Routing.NONE, Budget.effort(1, 0));
    found.ifPresent(
        schedule -> {
          DependenceGraph graph = scheduler.graph();
          Set<Integer> taken = new HashSet<>();
          for (int i = 0; i < graph.size(); i++) {
            assertThat(taken.add(schedule.time(i) % interval * UNITS + schedule.alternative(i)))
                .isTrue();
            for (Edge edge : graph.incoming(i)) {
              assertThat(schedule.time(i) + edge.distance() * interval - schedule.time(edge.from()))
                  .isGreaterThanOrEqualTo(edge.latency().between(0, 0));
            }
          }
        });
    return found;
  }

  @Test
  void unitsOrARecurrenceSetTheBound() {
    DependenceGraph graph = chain(5, 4);
    ModuloScheduler scheduler = new ModuloScheduler(graph, List.of());
    assertThat(scheduler.bound()).isEqualTo(3);
    assertThat(schedule(scheduler, 3)).isPresent();
    assertThat(schedule(scheduler, 2)).isEmpty();

    graph.depend(3, 1, Latency.of(5), 2);
    assertThat(scheduler.bound()).as("13 cycles in 2 iterations").isEqualTo(7);
    assertThat(schedule(scheduler, 7)).isPresent();
    assertThat(schedule(scheduler, 6)).isEmpty();
  }

  @Test
  void aTieKeepsOperationsTogether() {
    DependenceGraph graph = chain(4, 1);
    graph.add(anyUnit());
    graph.depend(1, 4, 9);
    Schedule schedule =
        schedule(new ModuloScheduler(graph, List.of(new Edge(2, 1, Latency.of(-1), 0))), 3)
            .orElseThrow();
    assertThat(schedule.time(2) - schedule.time(1)).isEqualTo(1);
  }

  @Test
  void randomLoopsComeWithinACycleOfTheirBounds() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      DependenceGraph graph = chain(1, 0);
      for (int i = 1; i < 20; i++) {
        graph.depend(random.nextInt(i), graph.add(anyUnit()), random.nextInt(5));
        graph.depend(
            i, random.nextInt(i + 1), Latency.of(random.nextInt(3)), 1 + random.nextInt(2));
      }
      ModuloScheduler scheduler = new ModuloScheduler(graph, List.of());
      assertThat(schedule(scheduler, scheduler.bound() + 1)).as("seed " + seed).isPresent();
    }
  }
}
