package dev.lockstep.mncore2.emu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.mncore2.Programs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Every transfer, with memories whose long words say where they are. In hex, a long word of L1BM is
 * {@code <l1b><3 digits of address>}, of L2BM {@code c<l2b><address>} and of DRAM {@code
 * d<group><address>}; PDM 0 is a copy of DRAM 0. A PE's LM0 has {@code <peid><1 digit of index>}.
 */
class TransferTest {
  private static final String MARKED = marked();

  private static String marked() {
    StringBuilder text = new StringBuilder();
    for (int unit = 0; unit < 8; unit++) {
      long mark = (long) unit << 12;
      text.append(
          "d set $lb0n0c0b%d 256 %s|".formatted(unit, Programs.payload(256, i -> mark + i)));
      text.append(
          "d set $lc0n%dc%d 256 %s|"
              .formatted(unit / 2, unit % 2, Programs.payload(256, i -> 0xc0000 + mark + i)));
      text.append(
          unit < 4
              ? "r %d 0 400 %s|".formatted(unit, Programs.payload(1024, i -> 0xd0000 + mark + i))
              : "");
    }
    for (int pe = 0; pe < 64; pe++) {
      long mark = (long) pe << 4;
      text.append(
          "d set $lm0m%dp%d 8 %s|".formatted(pe / 4, pe % 4, Programs.payload(8, i -> mark + i)));
    }
    return text + "mvp/n1024 $d0@0 $p0@0|";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      textBlock =
          """
          l1bmp $llb1 $lls0v|d get $lls0n0c0b2m5p3 2                            = 2001 2005 2002 2006
          l1bmm $llb8 $lls0v|d get $lls0n0c0b2m5p3 2                            = 200b 200f 2013 2017
          l1bmm4 $lb16 $ls0v|d get $ls0n0c0b2m5p3 2                             = 2017 2027
          l1bmm4 $lb8188 $ls0v|d get $ls0n0c0b2m5p3 1                           = 2003
          l1bmd $lb0 $ls0v|d get $ls0n0c0b2m5p3 2                               = 2017 2057
          l1bmd+1 $lb0 $ls0v|d get $ls0n0c0b2m0p3 1                             = 203f
          l1bmm@2 $llm0v $llb512|d get $lb515n0c0b0 3                           = b0 81 91
          l1bmm4@1 $lm0v $lb512|d get $lb516n0c0b0 1|d get $lb528n0c0b0 1       = 140 41
          l1bmd+1 $lm0v $lb512|d get $lb512n0c0b0 1|d get $lb516n0c0b0 1        = 3c0 0
          l1bmrliadd $lm0v $lb512|d get $lb512n0c0b0 2                          = 1e00 1f00
          l1bmr4lbor $lm0v $lb512|d get $lb517n0c0b0 1                          = 1d0
          l1bmd-1 $lm0v $lbi|nop|zero $t|l1bmd-1 $lbi $ls0v|d get $ls0n0c0b0m0p1 2 = 50 51
          l1bmm@3 $lm0v $lbi|l1bmm $lbi $ls0v; l1bmm@4 $lm0v $lb512|d get $ls0n0c0b0m9p1 1|d get $lb513n0c0b0 1 = d0 110
          l2bmb@1/4 $lc16 $lb512|d get $lb529n0c1 1                             = 0 c1021 0 0 0 c1021 0 0
          l2bmb2 $lc64 $lb512|d get $lb529n0c0 1                                = c0081 c0081 c0091 c0091 c00a1 c00a1 c00b1 c00b1
          l2bmd $lc0 $lb512|d get $lb521n0c0b3 1                                = c0059
          l2bmd $lb8 $lc512|d get $lc601n0c0 1                                  = 3011
          l2bm@5 $lb16 $lc512|d get $lc529n0c0 1                                = 5021
          l2bmrlband@2/1 $lb0 $lc512|d get $lc513n0c0 1                         = 2001
          l2bmr2liadd $lb0 $lc512|d get $lc593n0c0 1                            = 5022
          l2bmi@0/1 $lb16 $lb512|d get $lb513n0c0 1                             = 0 0 11 1011 11 1011 11 1011
          l2bmb $lc0 $lb512; l1bmm@0 $lm0v $lb512|d get $lb515n0c0b0 2          = c0003 1
          mvp/n64 $d16 $lc512@.1|d get $lc513n2 1                               = 0 d2011
          mvp/n64 $lc64@3.1 $d2048@1|d get $d2049 1                             = 0 c7041 0 0
          mvp/n64 $p16@0 $p0@2|mvp/n64 $p0@2 $d2048@0|d get $d2048n0 1          = d0010
          mvb2/n64 $d0 $lc512|d get $lc513n1 1                                  = d1001 d1001
          mvb4/n128 $d0 $lc512|d get $lc593n3 1                                 = d1021 d1031
          mvb/n128 $d0 $lc512|d get $lc593n3 1                                  = d1011 d1011
          mvb/n64 $p16@0 $lc512|d get $lc513n3 1                                = d0011 d0011
          mvd/n64 $p0@0 $lc512|d get $lc529n1 1                                 = d00a1 d00b1
          mvd/n64 $lc0 $p0@1|mvp/n512 $p0@1 $d2048@0|d get $d2209n0 1           = c2011
          mvd/n128 $p0@0 $d2048|d get $d2065 1                                  = d0041 d0051 d0061 d0071
          mvd/n128 $d0 $p0@1|mvp/n128 $p0@1 $d2048@0|d get $d2129n0 1           = d1011
          mvr2liadd/n64 $lc0 $d2048|d get $d2049n1 1                            = 185002
          mvr4liadd/n64 $lc0 $d2048|d get $d2065n1 1                            = 310044
          mvrliadd/n64 $lc0 $d2048|d get $d2049n1 1                             = 61c088
          d set $lc0 1 s5_2|l2bmdars $lc0@.0 $dar8; l2bmdarw|mvp/n64nd2 $di8@1 $lc512@0.0|d get $lc528n0c0 1|d get $lc544n0c0 1 = d1060 d1020
          d set $lc0 1 s5_2|l2bmdars $lc0@.0 $dar8; l2bmdarw|mvp/n64 $di8@1 $lc512@0.0|d get $lc544n0c0 1 = d1070
          """)
  void movesEachLongWordToItsPlace(String program, String expected) {
    assertThat(Programs.hex(MARKED + program)).isEqualTo(expected);
  }
}
