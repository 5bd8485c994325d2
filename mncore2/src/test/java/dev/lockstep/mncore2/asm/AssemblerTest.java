package dev.lockstep.mncore2.asm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.mncore2.Programs;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.isa.Opcodes;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AssemblerTest {
  private static String words(String text) {
    return Programs.words(Programs.assemble(text), InstructionMode.FLAT).strip();
  }

  private static List<Diagnostic> errors(String text) {
    return catchThrowableOfType(InputException.class, () -> Programs.assemble(text)).diagnostics();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      quoteCharacter = '`',
      textBlock =
          """
          lpassa $lm4v $ln0v4              = lpassa $lm[4,6,8,10] $ln[0,4,8,12]
          lpassa $lm0x10 $ln0b100          = lpassa $lm16 $ln4
          lpassa $lr510v $t                = lpassa $lr[510,0,2,4] $llt
          zero $lr0/0101                   = zero $lr0/$imr21
          maskr 21|zero $lr0               = zero $lr0/0101
          maskrs 3|zero $lr0/0101 $ls0     = zero $lr0/0101 $ls0
          maskr 19|lpassa/0011 $lm0 $lr0   = lpassa/0011 $lm0 $lr0/0011
          zero $lr0; fvpassa $lm0 $ls0;    = ; fvpassa $lm0 $ls0 ; zero $lr0 ! comment
          imm f"0x3.p+22" $t               = imm ui"0x4b400000" $t
          imm f"-inf" $t                   = imm i"-0x800000" $t
          imm h"1.5" $t                    = imm us"0x3f00" $t
          imm s"-2" $t                     = imm ui"0xfffefffe" $t
          l2bmb@[1,5] $lc0 $lb0            = l2bmb@1/4 $lc0 $lb0
          l1bmd-1 $lb0 $t                  = l1bmd+15 $lb0 $t
          l1bmrhfadd $lr0 $lb0             = l1bmrffaddr $lr0e $lb0
          nop/0|nop/2|quit|not assembled   = nop|nop
          """)
  void spellingsOfOneThingGiveTheSameWords(String one, String other) {
    assertThat(words(one)).isEqualTo(words(other));
  }

  /** The positions and values are those of the vendor's words. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          nop; wait i9f                    = 238 = 10011111
          lpassa $lr8v $ln24vj2            = 96  = 10100000001100011001
          hbfn/6 $lr0 $lr84                = 145 = 10111100000000011
          zero $lr82                       = 145 = 10111011000101000
          l1bmrsbor $lr0 $lb16             = 166 = 011110000000010000110110011000000
          l2bm@1 $lb1024 $lc128            = 199 = 0001000000010100000001000001000001100
          mvriand/n64 $lc0 $d0             = 0   = 111010000101001
          mvp/n64nd4 $p0@0 $di32@0         = 23  = 1000000000000000001000000100000
          """)
  void encodesFields(String line, int position, String bits) {
    assertThat(words(line).substring(2 + position)).startsWith(bits);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      quoteCharacter = '`',
      textBlock =
          """
          fvfam $lm0 $lm0 $lm0 $t                     = mnemonic      = fvfam
          gvadd $lm0 $lm0 $t                          = mnemonic      = gvadd
          iadd $lm0 $lr0                              = operand-count = iadd $lm0 $lr0
          iadd $lm0 $q $t                             = operand       = $q
          iadd $lm0 $peid $t                          = operand       = $peid
          iadd -$lm0 $lr0 $t                          = operand       = -$lm0
          zero $nowrite $t                            = operand       = $nowrite
          zero $lr512                                 = range         = 512
          zero $lr99999999999999999999                = range         = 99999999999999999999
          zero $llm2                                  = alignment     = 2
          zero $omr0                                  = range         = $omr0
          zero $llr0/1000                             = mask          = $llr0/1000
          zero $lr0/ll1000                            = mask          = $lr0/ll1000
          imm i"0x80000000" $t                        = range         = 0x80000000
          imm f"1.0f" $t                              = operand       = 1.0f
          hbfn/5 $lm0 $t                              = range         = /5
          zero $t; iinc $lm0 $lr0                     = co-issue      = iinc $lm0 $lr0
          zero $lr0; fvpassa $lm0 $lr2                = co-issue      = $lr2
          iadd $lr0 $lr2 $t                           = co-issue      = $lr2
          iinc $lm0 $lm2                              = co-issue      = $lm0
          imm i"1" $t; fvpassa $lm0 $lr0              = co-issue      = $lm0
          zero $lr0/$imr1 $ls0/$imr2                  = co-issue      = $ls0/$imr2
          maskr 3|zero/0011 $lr0                      = co-issue      = zero/0011 $lr0
          fvmul $lr0 $ls0 $t; fmwrite $lr0 $lx0       = co-issue      = $lr0
          fvadd $lr0 $ls0 $t; dmwrite $lr0 $lx0       = co-issue      = dmwrite $lr0 $lx0
          gmmul $lx $lr0 $t; gmread $lx0 $ls0         = co-issue      = $lx0
          l1bmm $lb0 $t; l1bmd $lr0 $lbi              = co-issue      = l1bmd $lr0 $lbi
          nop; zero $t                                = co-issue      = nop
          wait i01                                    = co-issue      = wait i01
          zero $t; mvnop                              = co-issue      = mvnop
          nop; wait i00                               = range         = i00
          l1bmm $lbi $t                               = turnaround    = l1bmm $lbi $t
          l1bmd $lr0 $lbi|l1bmm $lbi $t               = turnaround    = l1bmm $lbi $t
          zero $t|lpassa $lbf $lr0                    = forwarding    = lpassa $lbf $lr0
          l1bmd $lb32 $t                              = alignment     = $lb32
          l2bmb@[0,3] $lc0 $lb0                       = operand       = [0,3]
          mvp/n65 $d0 $lc0@.0                         = alignment     = n65
          mvp/n64 $d0@0 $d64@1                        = operand       = mvp/n64 $d0@0 $d64@1
          mvb/n64 $lc0 $d0                            = operand       = mvb/n64 $lc0 $d0
          d get $m0 1                                 = operand       = $m0 1
          d get $lm0b1 1                              = operand       = $lm0b1
          d set $d0 1 l1                              = operand       = $d0 1
          d set $lm0 2 l1                             = payload       = l1
          r 0 01fffffff 002 l1l2                      = range         = 002
          nop/8388608|nop                             = limit         = nop
          """)
  void pointsAtEachMistake(String text, String rule, String culprit) {
    assertThat(errors(text))
        .singleElement()
        .satisfies(error -> assertThat(error.rule()).isEqualTo(rule))
        .extracting(Diagnostic::span)
        .extracting(span -> span.text().substring(span.start(), span.end()))
        .isEqualTo(culprit);
  }

  @Test
  void goesOnAfterAnErrorAndSuggestsAMnemonic() {
    List<Diagnostic> errors = errors("fvfam $t $t $t $t|nop|zero $lr1");
    assertThat(errors).extracting(error -> error.span().line()).containsExactly(1, 3);
    assertThat(errors.getFirst().fix()).isEqualTo("did you mean `fvfma`?");
  }

  @Test
  void everyMnemonicWithMangledOperandsGivesWordsOrALocatedError() {
    String[] pieces = {
      " $lr0v",
      " $llm4",
      " -$t",
      " $aluf",
      " $lb0",
      " $llbi",
      " $lc64",
      " $lx",
      " $ly4",
      " $omr1",
      " $p0@0",
      " $d0",
      "/n64",
      "/7",
      "/1010",
      "@1",
      "+3",
      "e",
      "r",
      " f\"1\"",
      ";",
      " i01",
      "[",
      "$",
      " $nowrite",
      " $lmb",
      "\u3000"
    };
    Random random = new Random(1);
    int assembled = 0;
    for (String mnemonic : Opcodes.mnemonics()) {
      for (int attempt = 0; attempt < 150; attempt++) {
        StringBuilder line = new StringBuilder(mnemonic);
        random
            .ints(random.nextInt(5), 0, pieces.length)
            .forEach(piece -> line.append(pieces[piece]));
        try {
          Programs.dump(line.toString(), new Emulator.Options(1, true, false));
          assembled++;
        } catch (InputException e) {
          assertThat(e.getMessage()).startsWith("test:1:");
        }
      }
    }
    assertThat(assembled).isGreaterThan(100);
  }
}
