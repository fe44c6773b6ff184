package dev.tickwire.cli.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tickwire.bots.draft.Draft;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tickwire draft}. */
@Command(
        name = "draft",
        description = {
            "Write a game's dialect file from a recording of one real session.",
            "Open Chrome's network panel, load the game, play for half a minute, and export the HAR. For a native client, use `tickwire inspect --record`."
        })
public final class DraftCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SESSION.har", description = "The recording.")
    private Path recording = Path.of("");

    @Option(names = "--out", paramLabel = "FILE.yaml", description = "Write the file here (default: print it).")
    private @Nullable Path out;

    @Option(names = "--force", description = "Replace the file if it exists.")
    private boolean force;

    @Spec
    private CommandSpec command;

    @Override
    public Integer call() {
        Draft draft = Draft.from(recording);
        PrintWriter stdout = command.commandLine().getOut();
        if (out == null) {
            stdout.print(draft.yaml());
        } else {
            write(draft.yaml(), out);
            report(draft, Text.line(out.toString()), stdout);
        }
        stdout.flush();
        return 0;
    }

    /** A file that exists may hold the user's corrections. */
    private void write(String yaml, Path file) {
        try {
            if (Files.isRegularFile(file)
                    && Files.size(file) > 0
                    && !Arrays.equals(Files.readAllBytes(file), yaml.getBytes(UTF_8))) {
                if (Files.isSameFile(file, recording)) {
                    throw new BadInputException("--out is the recording itself. Give another file.");
                } else if (!force) {
                    throw new BadInputException(
                            Text.line(file + " exists. Give --out another file, or add --force to replace it."));
                }
            }
            Files.writeString(file, yaml);
        } catch (IOException e) {
            throw new BadInputException(
                    Text.line("cannot write " + file
                            + ". Give --out a file in a folder that exists and that you may write to."),
                    e);
        }
    }

    private static void report(Draft draft, String file, PrintWriter stdout) {
        stdout.println("Wrote " + file + ". Its comments mark what was guessed.");
        draft.gaps().forEach(gap -> stdout.println("GAP: " + Text.line(gap)));
        draft.warnings().forEach(warning -> stdout.println("CHECK: " + warning));
        boolean needsAccounts = draft.secrets().stream().anyMatch(name -> !name.equals("auth"));
        if (!draft.secrets().isEmpty()) {
            stdout.println("It has no secret of the recording. You must supply: "
                    + draft.secrets().stream().map(name -> "$" + name).collect(Collectors.joining(", ")) + ".");
        }
        stdout.println((draft.gaps().isEmpty() ? "Next: " : "When the gaps are filled: ") + "tickwire try --dialect "
                + file + " --url " + draft.url()
                + (needsAccounts ? " --accounts ACCOUNTS.csv" : draft.secrets().isEmpty() ? "" : " --auth-env NAME"));
    }
}
