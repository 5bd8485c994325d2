import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.timing.Costs;
import dev.lockstep.vc4.timing.Timing;
import java.util.Arrays;

/** Counts the Collatz steps of 1 to 16, one number a lane, through the Java API. */
public class Collatz {
  static final String PROGRAM =
      """
      add r0, elem_num, 1
      mov r1, 0
      :again
        shl r2, r0, 1
        add r2, r2, r0
        and.setf -, r0, 1
        shr r3, r0, 1
        add.ifnz r3, r2, 1
        sub.setf -, r0, 1        # a lane that has reached 1 stays there
        brr.anynz -, r:again
        mov.ifnz r0, r3
        add.ifnz r1, r1, 1
        nop
      mov vw_setup, vpm_setup(0, 1, h32(0))
      mov vpm, r1
      mov vw_setup, vdw_setup_0(1, 16, dma_h32(0, 0))
      mov vw_addr, unif
      mov -, vw_wait
      nop; thrend
      nop
      nop
      """;

  public static void main(String[] args) {
    VideoCore4 machine = new VideoCore4();
    Timing timing = Timing.of(machine.emulator(), Costs.PI_1);
    int result = machine.memory().allocate(16 * 4);
    machine.launch(machine.load(VideoCore4.assemble(PROGRAM)), new int[] {result});

    machine.step();
    System.out.println("r0 in lane 15: " + machine.read("R", 0, 15));
    System.out.println("next: " + machine.next().orElseThrow().text());

    machine.run();
    System.out.println(Arrays.toString(machine.memory().words(result, 16)));
    System.out.println("instructions: " + machine.emulator().executed());
    System.out.println("cycles: " + timing.profile().cycles());
  }
}
