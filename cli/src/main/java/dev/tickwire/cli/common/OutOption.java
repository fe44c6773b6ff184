package dev.tickwire.cli.common;

import dev.tickwire.common.BadInputException;
import dev.tickwire.reports.result.ResultFolder;
import dev.tickwire.reports.result.StoredResult;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command that judges writes its results, and how it labels them. {@link OutGuard} has claimed a named folder. */
public final class OutOption {
    static final String LABEL = "--label";

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Write result.json, junit.xml, index.html and summary.md here "
                    + "(default: a new folder under tickwire-results/).")
    private @Nullable Path out;

    @Option(
            names = LABEL,
            paramLabel = "KEY=VALUE",
            description = "A label to record in the result. May be repeated. In CI, the commit is added for you.")
    private Map<String, String> labels = new LinkedHashMap<>();

    public Map<String, String> labels() {
        return labels;
    }

    /**
     * Makes the folder and proves it writable. Call this once, before the run, so that no run is lost to a wrong path.
     *
     * @param command ends the name of a default folder, such as {@code load}
     */
    public Path create(String command) {
        try {
            Path folder = out == null
                    ? ResultFolder.createNew(ResultFolder.DEFAULT_PARENT, command)
                    : ResultFolder.existingOrNew(out);
            Files.delete(Files.createTempFile(folder, ".writable", null));
            return folder;
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot write results to " + (out == null ? ResultFolder.DEFAULT_PARENT : out) + ": " + reason(e)
                            + ". Give --out a folder that you may write to.",
                    e);
        }
    }

    /** Returns whether the user named the folder, where the result of an earlier run may then lie. */
    public boolean isNamed() {
        return out != null;
    }

    /** Tells whether a path is the named folder, which has neither a result nor folders of results in it. */
    public boolean isEmptied(Path path) {
        return out != null
                && out.toAbsolutePath().normalize().equals(path.toAbsolutePath().normalize())
                && StoredResult.filesAt(path).isEmpty();
    }

    private static String reason(IOException e) {
        if (e instanceof FileAlreadyExistsException) {
            return "a file is in the way";
        }
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        return e instanceof FileSystemException named && named.getReason() != null
                ? named.getReason().toLowerCase(Locale.ROOT)
                : "no file can be made there";
    }
}
