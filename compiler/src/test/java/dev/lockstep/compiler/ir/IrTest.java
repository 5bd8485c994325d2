package dev.lockstep.compiler.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.Span;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The printer and the verifier, on IR that is built by hand. */
class IrTest {
  private static final Span SPAN = new Span("k.cl", 7, "", 0, 0);

  private final Builder out = new Builder(Arithmetic.IEEE, List.of(Memory.ANY), SPAN);
  private final Value id = out.leaf(Op.GLOBAL_ID, Type.I32, 0);
  private final Value isLow = out.apply(Op.LT, id, 4);
  private final Access cell =
      new Access(
          out.memory("cells", Space.GLOBAL, 64, Cell.I32, null), Cell.I32, id, 4, false, SPAN);

  private Kernel finished() {
    return out.finish(new Kernel.Signature("k", List.of(), List.of(), SPAN));
  }

  private void isRejected(Kernel kernel, String complaint) {
    assertThatThrownBy(() -> Verifier.verify(kernel)).hasMessageContaining(complaint);
  }

  @Test
  void printsBranchesAndLoops() {
    List<Value> first = out.branch(isLow, () -> List.of(out.load(cell)), () -> List.of(id));
    List<Value> last =
        out.loop(
            first,
            0,
            carried -> {
              Value half = out.apply(Op.SAR, carried.getFirst(), 1);
              return new Builder.Turn(out.apply(Op.LT, id, half), List.of(half), List.of(half));
            });
    out.store(cell, last.getFirst());
    assertThat(Verifier.verify(finished()).toString().replaceAll("%\\d+", "%"))
        .isEqualTo(
            """
        kernel k() {
          %:bool = lt global_id(0), 4
          %:i32 = if % {
            %:i32 = load cells[global_id(0) * 4] as i32  ; line 7
            yield %
          } else {
            yield global_id(0)
          }
          %:i32 = loop %:i32 from % {
            %:i32 = sar %, 1
            %:bool = lt global_id(0), %
            yield %
          } while % with %
          store % to cells[global_id(0) * 4] as i32  ; line 7
        }
        """);
  }

  @Test
  void rejectsAValueThatEscapesItsBranch() {
    Value[] inner = new Value[1];
    out.when(isLow, () -> inner[0] = out.load(cell));
    out.store(cell, inner[0]);
    isRejected(finished(), "is not visible where it is used");
  }

  @Test
  void rejectsAStoreOfAnotherType() {
    out.store(cell, out.number(Type.F32, 1));
    isRejected(finished(), "is not of type I32");
  }

  @Test
  void rejectsAnOperationOnTheWrongType() {
    out.apply(Op.SQRT, id);
    isRejected(finished(), "SQRT does not take I32");
  }

  @Test
  void rejectsAValueThatIsMadeTwice() {
    out.add(isLow);
    isRejected(finished(), "is made twice");
  }

  @Test
  void rejectsALoopThatCarriesTooLittle() {
    Kernel kernel = finished();
    Node loop =
        new Node.Loop(
            List.of(id),
            List.of(),
            new Region(List.of(), List.of(), 1),
            isLow,
            List.of(),
            List.of(),
            0,
            kernel.signature().span());
    isRejected(
        new Kernel(
            kernel.signature(),
            kernel.memories(),
            new Region(List.of(isLow, loop), List.of(), 0),
            kernel.valueCount()),
        "do not match");
  }
}
