package dev.tickwire.reports.result;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.Text;
import dev.tickwire.reports.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A folder that one run has to itself. Claiming it removes the earlier result first of all, so that however the run ends,
 * even by {@code kill -9} or on a full disk, no earlier pass stands for it.
 */
public final class ResultFolder implements AutoCloseable {
    /** The reason that stands in the folder while its run is going. */
    public static final String RUNNING = "The run has not finished. It is still going, or it was killed.";

    /** Where a run that names no folder gets a new one. */
    public static final Path DEFAULT_PARENT = Path.of("tickwire-results");

    static final String UNFINISHED = "unfinished";

    private static final String LOCK = ".tickwire.lock";
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT);
    private static final int HEAD_BYTES = 1 << 16;

    /** What is near the start of each file if Tickwire wrote it, in any version. */
    private static final List<Map.Entry<String, String>> MARKS = List.of(
            Map.entry(ResultFiles.JSON, "\"format\"\\s*:\\s*\\d+,\\s*\"kind\""),
            Map.entry(ResultFiles.JUNIT, "<testsuite name=\"tickwire\\."),
            Map.entry(ResultFiles.MARKDOWN, Pattern.quote(Markdown.MARK)),
            Map.entry(ResultFiles.PAGE, "<p class=\"kind\">Tickwire "));

    private final Path path;
    private final FileChannel lock;

    private ResultFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /**
     * Makes the folder if need be, locks it, and removes the result that is in it.
     *
     * @throws BadInputException if it cannot be written, another run has it, or a result would replace a file of the user's
     */
    public static ResultFolder claim(Path path) {
        try {
            FileChannel lock;
            try {
                lock = FileChannel.open(
                        existingOrNew(path).resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            } catch (IOException perhapsFull) {
                removeResult(path);
                throw perhapsFull;
            }
            if (isLockedElsewhere(lock)) {
                lock.close();
                throw new BadInputException("another run is writing its results to " + Text.line(path.toString())
                        + ". Give each run a folder of its own.");
            }
            return new ResultFolder(path, lock).emptied();
        } catch (IOException e) {
            throw new BadInputException(
                    String.valueOf(ResultFiles.unwritable(path, e).getMessage()), e);
        }
    }

    /** Makes a folder under {@code parent} that no other run has, not even one that starts in the same second. */
    public static Path createNew(Path parent, String name) throws IOException {
        String stamped = STAMP.format(LocalDateTime.now(ZoneId.systemDefault())) + "-" + name;
        existingOrNew(parent);
        for (int attempt = 1; ; attempt++) {
            try {
                return Files.createDirectory(parent.resolve(attempt == 1 ? stamped : stamped + "-" + attempt));
            } catch (FileAlreadyExistsException taken) {
                // The next number may be free.
            }
        }
    }

    /** Unlike {@code createDirectories} on Java 17, accepts a link to a folder. */
    public static Path existingOrNew(Path folder) throws IOException {
        return Files.isDirectory(folder) ? folder : Files.createDirectories(folder);
    }

    /** Tells whether a {@code result.json}, or the one in a folder, stands for a run that has no result of its own. */
    public static boolean isUnfinished(Path fileOrFolder) {
        return startsWithMatch(
                ResultFiles.jsonAt(fileOrFolder), "\"verdict\" : \"invalid\",\\s*\"" + UNFINISHED + "\" : true");
    }

    /** Tells whether a folder has a result with one of these values of one of the fields that every result starts with. */
    public static boolean has(Path folder, String field, String... values) {
        return startsWithMatch(
                folder.resolve(ResultFiles.JSON),
                "\\A[^\\[]{0,100}\"" + field + "\" : \"(" + String.join("|", values) + ")\"");
    }

    public Path path() {
        return path;
    }

    /** Writes an invalid result that has only a reason, unless the run has written one that is no pass, or has figures. */
    public synchronized void writeUnfinished(String kind, RunInfo run, String reason) {
        if (has(path, "verdict", "fail", "invalid") && (!isUnfinished(path) || hasFigures())) {
            return;
        }
        ObjectNode json = Json.result(kind, Verdict.INVALID, true, run);
        json.putArray("reasons").add(reason);
        try {
            if (!isUnfinished(path)) {
                removeResult(path);
            }
            ResultFiles.write(
                    path,
                    json,
                    new JUnitXml("tickwire." + kind, 0).add("the run is valid", JUnitXml.Ending.ERRED, reason),
                    new Page(kind, Verdict.INVALID, "no verdict", List.of(reason)).about(run, Map.of()),
                    "");
        } catch (IOException | UncheckedIOException full) {
            // No pass is left in the folder, and the reason is on the terminal.
        }
    }

    /** Gives the folder up, and removes it unless something else is in it. */
    public synchronized void discard() {
        try {
            removeResult(path);
            close();
            Files.delete(path);
        } catch (IOException notEmpty) {
            close();
        }
    }

    /** Lets another run have the folder. The system does so too, if this process dies. */
    @Override
    public void close() {
        try (lock) {
            if (lock.isOpen()) {
                Files.deleteIfExists(path.resolve(LOCK));
            }
        } catch (IOException e) {
            // The file that is left locks nothing.
        }
    }

    private boolean hasFigures() {
        return startsWithMatch(path.resolve(ResultFiles.JSON), "\n  \"measures\" : ");
    }

    private ResultFolder emptied() throws IOException {
        try {
            List<String> foreign = removeResult(path);
            if (!foreign.isEmpty()) {
                throw new BadInputException(
                        Text.line(path.resolve(foreign.get(0)).toString())
                                + " was not written by Tickwire, and the results would replace it. Move it, or choose another folder.");
            }
            return this;
        } catch (IOException | BadInputException e) {
            close();
            throw e;
        }
    }

    /** Returns the names of the files that stay, since they are somebody else's. */
    private static List<String> removeResult(Path folder) throws IOException {
        List<String> foreign = new ArrayList<>();
        for (Map.Entry<String, String> mark : MARKS) {
            Path file = folder.resolve(mark.getKey());
            // A crash of the machine can leave a file empty.
            if (startsWithMatch(file, "\\A\\z|" + mark.getValue())) {
                Files.delete(file);
            } else if (Files.exists(file)) {
                foreign.add(mark.getKey());
            }
        }
        return foreign;
    }

    private static boolean startsWithMatch(Path file, String regex) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return Pattern.compile(regex)
                    .matcher(new String(in.readNBytes(HEAD_BYTES), StandardCharsets.UTF_8))
                    .find();
        } catch (IOException unreadable) {
            return false;
        }
    }

    private static boolean isLockedElsewhere(FileChannel file) {
        try {
            return file.tryLock() == null;
        } catch (OverlappingFileLockException inThisProcess) {
            return true;
        } catch (IOException fileSystemHasNoLocks) {
            return false;
        }
    }
}
