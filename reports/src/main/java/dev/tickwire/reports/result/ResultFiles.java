package dev.tickwire.reports.result;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tickwire.common.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;

/** Writes the files of a result: all of them whole, or none. */
public final class ResultFiles {
    public static final String JSON = "result.json";
    public static final String PAGE = "index.html";
    static final String JUNIT = "junit.xml";
    static final String MARKDOWN = "summary.md";

    private ResultFiles() {}

    /**
     * Returns the path of the page.
     *
     * @param summary the result as the terminal shows it
     */
    public static Path write(Path folder, ObjectNode json, JUnitXml junit, Page page, String summary) {
        try {
            JsonNode shown = JsonSecrets.hide(json);
            Map<String, String> files = new LinkedHashMap<>();
            files.put(PAGE, page.toString());
            files.put(MARKDOWN, Markdown.of(shown, summary));
            files.put(JUNIT, junit.toString());
            files.put(
                    JSON,
                    Json.MAPPER
                                    .writerWithDefaultPrettyPrinter()
                                    .with(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
                                    .writeValueAsString(shown)
                            + "\n");
            replace(ResultFolder.existingOrNew(folder), files);
            return folder.resolve(PAGE);
        } catch (IOException e) {
            throw unwritable(folder, e);
        }
    }

    /** Returns a file itself, or the {@code result.json} in a folder. */
    public static Path jsonAt(Path fileOrFolder) {
        return Files.isDirectory(fileOrFolder) ? fileOrFolder.resolve(JSON) : fileOrFolder;
    }

    public static UncheckedIOException unwritable(Path folder, IOException e) {
        return new UncheckedIOException(
                "cannot write the results to " + Text.line(folder.toString()) + ": " + cause(e)
                        + ". Give --out a writable folder.",
                e);
    }

    static String cause(IOException e) {
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        String reason = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
        return reason == null ? "a file is in the way, or a folder is missing" : Text.line(reason);
    }

    /** Writes every draft before it moves one, so that a disk that fills up leaves no part of a result. */
    private static void replace(Path folder, Map<String, String> files) throws IOException {
        try {
            for (Map.Entry<String, String> file : files.entrySet()) {
                // Encoding this way replaces an unpaired surrogate, which JSON parsers would refuse.
                Files.write(draft(folder, file.getKey()), file.getValue().getBytes(StandardCharsets.UTF_8));
            }
            for (String name : files.keySet()) {
                Files.move(draft(folder, name), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            }
        } finally {
            for (String name : files.keySet()) {
                Files.deleteIfExists(draft(folder, name));
            }
        }
    }

    private static Path draft(Path folder, String name) {
        return folder.resolve("." + name + "." + ProcessHandle.current().pid());
    }
}
