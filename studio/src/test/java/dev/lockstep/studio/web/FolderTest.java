package dev.lockstep.studio.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderTest {
  @TempDir Path parent;
  private Path root;
  private Folder folder;

  @BeforeEach
  void open() throws IOException {
    root = Files.createDirectory(parent.resolve("work"));
    folder = new Folder(root);
  }

  @Test
  void aSaveKeepsLineEndsAndTheByteOrderMark() throws IOException {
    Path file = Files.writeString(root.resolve("a.vsm"), "\uFEFFnop # 何も\r\nnop\r\n");
    Folder.Content content = folder.read("a.vsm");
    assertThat(content.text()).isEqualTo("nop # 何も\nnop\n");
    String version = folder.save("a.vsm", content.text() + "nop\n", content.version());
    assertThat(Files.readString(file)).isEqualTo("\uFEFFnop # 何も\r\nnop\r\nnop\r\n");
    assertThat(version).isEqualTo(folder.read("a.vsm").version());
  }

  @Test
  void aSaveLosesNothing() throws IOException {
    Path file = Files.writeString(root.resolve("a.vsm"), "nop/1");
    String version = folder.read("a.vsm").version();
    var written = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.writeString(file, "nop/2"), written);
    assertThatThrownBy(() -> folder.save("a.vsm", "mine", version))
        .hasMessageContaining("changed on disk");
    assertThatThrownBy(() -> folder.save("a.vsm", "mine", null))
        .hasMessageContaining("exists already");
    assertThat(file).hasContent("nop/2");

    Files.writeString(file, "nop # 何も", Charset.forName("Shift_JIS"));
    Folder.Content spoilt = folder.read("a.vsm");
    assertThatThrownBy(() -> folder.save("a.vsm", spoilt.text(), spoilt.version()))
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void noPathOrLinkLeadsOut() throws IOException {
    Path outside = Files.writeString(parent.resolve("outside.vsm"), "nop");
    Files.writeString(Files.createDirectory(parent.resolve("work-too")).resolve("a.vsm"), "nop");
    Files.createSymbolicLink(root.resolve("link.vsm"), outside);
    Files.createSymbolicLink(root.resolve("up"), parent);
    Files.createSymbolicLink(root.resolve("dangling.vsm"), parent.resolve("new.vsm"));
    for (String name :
        List.of(
            "../outside.vsm",
            outside.toString(),
            "link.vsm",
            "up/outside.vsm",
            "up/new.vsm",
            "dangling.vsm",
            "../work-too/a.vsm")) {
      assertThatThrownBy(() -> folder.read(name))
          .as(name)
          .hasMessageContaining("outside the folder");
      assertThatThrownBy(() -> folder.save(name, "mine", null))
          .as(name)
          .hasMessageContaining("outside the folder");
      assertThatThrownBy(() -> folder.find(root.resolve("a.vsm"), Path.of(name)))
          .as(name)
          .hasMessageContaining("no such file");
    }
    assertThat(folder.programs()).isEmpty();
    assertThat(parent.resolve("new.vsm")).doesNotExist();
  }

  @Test
  void onlyProgramsAreWritten() {
    assertThatThrownBy(() -> folder.save(".profile", "mine", null))
        .hasMessageContaining("name ends in");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          '# lockstep run a.qasm --uniforms 1 \\|#   --save 0:4=- | head' ~ --uniforms 1 --save 0:4=-
          '# lockstep run a.qasm --timing|# lockstep studio a.qasm -- --fft 256' ~ --fft 256
          '# lockstep judge t.vsm a.vsm' ~ --testcase t.vsm
          '/* lockstep compile a.cl --target vc4 */' ~ --target vc4
          """)
  void aProgramSuggestsItsOptions(String head, String options) {
    assertThat(LaunchLine.options(head.replace("|#", "\n#"))).contains(options);
  }
}
