package dev.tickwire.cli.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tickwire.common.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

class CommonOptionsTest {
    @TempDir
    Path folder;

    @Test
    void readsTheSecretFromTheNamedVariable() {
        assertThat(connect("--auth-env", "TOKEN").auth(Map.of("TOKEN", "s3cret")::get))
                .isEqualTo("s3cret");
        assertThat(connect().auth()).isNull();
    }

    @Test
    void namesAMissingVariableButNeverASecretGivenInItsPlace() {
        assertThatThrownBy(() -> connect("--auth-env", "TOKEN").auth(name -> null))
                .hasMessageContaining("TOKEN is empty or not set");
        assertThatThrownBy(() -> connect("--auth-env", "eyJhbGci.s3cret").auth(name -> null))
                .isInstanceOf(BadInputException.class)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void refusesASecretThatNoServerAccepts() {
        assertThat(connect("--auth-env", "T").auth(name -> "x".repeat(4096))).hasSize(4096);
        assertThatThrownBy(() -> connect("--auth-env", "T").auth(name -> "x".repeat(4097)))
                .hasMessageContaining("4096");
    }

    @Test
    void refusesACaFileThatIsMissing() {
        assertThatThrownBy(connect("--ca", folder.resolve("none.pem").toString())::ca)
                .hasMessageContaining("none.pem");
    }

    @Test
    void makesTheResultsFolderAndLeavesItEmpty() {
        Path out = folder.resolve("a/b");
        assertThat(out(out).create("load")).isEqualTo(out).isEmptyDirectory();
    }

    @Test
    void refusesAFileAsTheResultsFolder() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "kept");
        assertThatThrownBy(() -> out(file).create("load"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("a file is in the way");
        assertThat(file).hasContent("kept");
    }

    @ParameterizedTest
    @CsvSource({"100,100", "1k,1024", "512m,536870912", "512Mi,536870912", "1.5GiB,1610612736", "2 GB,2147483648"})
    void readsSizes(String text, long bytes) {
        assertThat(new ByteSize().convert(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "-1g", "lots", "1x", "999999999999999t"})
    void refusesWhatIsNoSize(String text) {
        assertThatThrownBy(() -> new ByteSize().convert(text)).isInstanceOf(TypeConversionException.class);
    }

    private static ConnectOptions connect(String... args) {
        return CommandLine.populateCommand(new ConnectOptions(), args);
    }

    private static OutOption out(Path path) {
        return CommandLine.populateCommand(new OutOption(), "--out", path.toString());
    }
}
