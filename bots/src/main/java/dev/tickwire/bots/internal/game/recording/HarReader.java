package dev.tickwire.bots.internal.game.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.Text;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** Reads a HAR file as a stream, and keeps a bounded part of it. */
public final class HarReader {
    private static final int MAX_MEBIBYTES = 256;
    private static final long MAX_BYTES = MAX_MEBIBYTES * 1024L * 1024;
    private static final int KEPT_SOCKETS = 4;
    private static final int KEPT_BYTES_OF_A_SOCKET = 4 * 1024 * 1024;
    private static final int KEPT_BYTES_OF_REQUESTS = 4 * 1024 * 1024;
    private static final Pattern ASSET = Pattern.compile("(?i)image/|audio/|video/|font|script|css|wasm");
    private static final Pattern TIME = Pattern.compile("\\d{1,16}(\\.\\d+)?([eE]\\+?\\d\\d?)?");
    private static final String SAVE_AGAIN = "Save it again from the network panel of Chrome or Edge, with Export HAR.";

    private interface FieldReader {
        void read(String name) throws IOException;
    }

    private interface ItemReader {
        void read() throws IOException;
    }

    private final JsonParser json;
    private final Queue<Entry> requests = new PriorityQueue<>(Comparator.comparingInt(entry -> -entry.weight()));
    private final List<Entry> sockets = new ArrayList<>();
    private long requestBytes;
    private long socketBytes;
    private boolean hasEntries;
    private boolean sawSocket;
    private boolean sawPolling;

    private HarReader(JsonParser json) {
        this.json = json;
    }

    /**
     * Reads a recording that has a socket's traffic.
     *
     * @throws BadInputException naming the cause, and what to do
     */
    public static Recording read(Path file) {
        try (BoundedInputStream bytes = BoundedInputStream.builder()
                        .setInputStream(Files.newInputStream(file))
                        .setMaxCount(MAX_BYTES + 1)
                        .get();
                BOMInputStream marked = BOMInputStream.builder()
                        .setInputStream(bytes)
                        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                        .get()) {
            checkSize(file, Files.size(file));
            String charset = Objects.requireNonNullElse(marked.getBOMCharsetName(), UTF_8.name());
            HarReader reader = new HarReader(JsonFactory.builder()
                    .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                    .build()
                    .createParser(new ShortStrings(new InputStreamReader(marked, charset))));
            try {
                reader.log();
            } catch (JsonProcessingException e) {
                checkSize(file, bytes.getCount());
                // Jackson's own message would quote the file, which holds secrets.
                throw error(file, reader.whyBroken(bytes.read() < 0));
            }
            return reader.recording(file);
        } catch (NoSuchFileException e) {
            throw error(file, "there is no such file.");
        } catch (IOException e) {
            throw error(
                    file,
                    "cannot read it: " + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage())
                            + ".");
        }
    }

    private static void checkSize(Path file, long bytes) {
        if (bytes > MAX_BYTES) {
            throw error(
                    file,
                    "the recording is over the limit of " + MAX_MEBIBYTES
                            + " MiB. Record half a minute of play, with the game's files already in the browser's cache.");
        }
    }

    private String whyBroken(boolean allRead) throws IOException {
        if (!hasEntries) {
            return "this is not a HAR file, or only the start of one. Unpack it if it is an archive. Otherwise: "
                    + SAVE_AGAIN;
        }
        int line = json.currentLocation().getLineNr();
        return allRead && json.releaseBuffered(Writer.nullWriter()) <= 0
                ? "the recording is cut short, at line " + line + ". " + SAVE_AGAIN + " Wait until it is all written."
                : "the recording is damaged at line " + line + ". " + SAVE_AGAIN;
    }

    private Recording recording(Path file) {
        if (!hasEntries) {
            throw error(file, "this is not a HAR file: it has no log.entries. " + SAVE_AGAIN);
        } else if (sockets.isEmpty() && sawSocket) {
            throw error(
                    file,
                    "the recording has a WebSocket but none of its messages, which Firefox, Safari and some other tools leave out. "
                            + "Record in Chrome or Edge, or with `tickwire inspect --record`.");
        } else if (sockets.isEmpty() && sawPolling) {
            throw error(
                    file,
                    "the recording has Socket.IO's polling but no WebSocket traffic. "
                            + "Allow the websocket transport in the game, and record in Chrome or Edge.");
        } else if (sockets.isEmpty()) {
            throw error(
                    file,
                    "the recording has no WebSocket traffic. In Chrome or Edge, open the network panel before the game connects, "
                            + "reload the page, play, and export with no filter set. Firefox leaves WebSocket messages out.");
        }
        return new Recording(
                requests.stream()
                        .sorted(Comparator.comparingDouble(entry -> entry.start))
                        .toList(),
                List.copyOf(sockets));
    }

    private static BadInputException error(Path file, String cause) {
        return new BadInputException(Text.line(file.toString()) + ": " + cause);
    }

    private void log() throws IOException {
        json.nextToken();
        field(
                "log",
                () -> field("entries", () -> {
                    hasEntries = true;
                    items(this::entry);
                }));
    }

    private void entry() throws IOException {
        Entry entry = new Entry();
        socketBytes = 0;
        fields(name -> {
            switch (name) {
                case "startedDateTime" -> entry.start = time(text());
                case "time" -> entry.seconds = json.getValueAsDouble() / 1000;
                case "request" -> part(entry, entry.request);
                case "response" -> part(entry, entry.response);
                case "_webSocketMessages" -> items(() -> frame(entry));
                default -> {}
            }
        });
        try {
            entry.endpoint();
        } catch (IllegalArgumentException noServer) {
            // Such as data: and blob:.
            return;
        }
        keep(entry);
    }

    private void keep(Entry entry) {
        sawSocket |= entry.isSocket();
        sawPolling |= Polling.is(entry);
        if (!entry.frames.isEmpty()) {
            sockets.add(entry);
            sockets.sort(Comparator.comparingDouble(socket -> -activity(socket)));
            sockets.subList(Math.min(KEPT_SOCKETS, sockets.size()), sockets.size())
                    .clear();
        } else if (!entry.isSocket() && !ASSET.matcher(entry.response.mimeType).find()) {
            requests.add(entry);
            // A login's requests are small, so the largest go first.
            for (requestBytes += entry.weight(); requestBytes > KEPT_BYTES_OF_REQUESTS; ) {
                requestBytes -= requests.remove().weight();
            }
        }
    }

    /** A game is busy in both directions. */
    private static double activity(Entry socket) {
        long sent = socket.frames.stream().filter(Frame::sent).count();
        return (sent + 1.0) * (socket.frames.size() - sent + 1);
    }

    private void part(Entry entry, Entry.Part part) throws IOException {
        fields(name -> {
            switch (name) {
                case "method" -> entry.method = text();
                case "url" -> entry.url = text();
                case "status" -> entry.status = json.getValueAsInt();
                case "headers" -> items(() -> header(part));
                case "postData", "content" -> body(part);
                default -> {}
            }
        });
    }

    private void header(Entry.Part part) throws IOException {
        String[] header = texts("name", "value");
        if (part.headers.size() < 100 && part.header(header[0]).length() + header[1].length() < 32 * 1024) {
            part.addHeader(header[0], header[1]);
        }
    }

    private void body(Entry.Part part) throws IOException {
        String[] body = texts("mimeType", "text", "encoding");
        part.mimeType = body[0];
        if (isWhole(body[1]) && !ASSET.matcher(body[0]).find()) {
            part.body = body[2].equals("base64") ? new String(base64(body[1]), UTF_8) : body[1];
        }
    }

    private void frame(Entry entry) throws IOException {
        if (socketBytes > KEPT_BYTES_OF_A_SOCKET) {
            return;
        }
        String[] fields = texts("type", "time", "opcode", "data");
        boolean text = !fields[2].startsWith("2");
        boolean isData =
                (fields[0].equals("send") || fields[0].equals("receive")) && fields[2].matches("(?:[12](?:\\.0+)?)?");
        if (isData && isWhole(fields[3]) && TIME.matcher(fields[1]).matches()) {
            double time = Double.parseDouble(fields[1]);
            // Some tools give milliseconds.
            Frame frame = new Frame(
                    time > 1e11 ? time / 1000 : time,
                    fields[0].equals("send"),
                    text,
                    text ? fields[3].getBytes(UTF_8) : base64(fields[3]));
            entry.frames.add(frame);
            socketBytes += frame.weight();
        }
    }

    private static boolean isWhole(String text) {
        return text.isEmpty() || text.charAt(text.length() - 1) != ShortStrings.CUT;
    }

    private static byte[] base64(String text) {
        try {
            return Base64.getMimeDecoder().decode(text);
        } catch (IllegalArgumentException notBase64) {
            return new byte[0];
        }
    }

    private static double time(String text) {
        try {
            return OffsetDateTime.parse(text).toInstant().toEpochMilli() / 1000.0;
        } catch (DateTimeException noTime) {
            return 0;
        }
    }

    private String text() throws IOException {
        return json.getValueAsString("");
    }

    /** Reads these fields of an object. One that is missing is empty. */
    private String[] texts(String... names) throws IOException {
        String[] texts = new String[names.length];
        Arrays.fill(texts, "");
        fields(name -> {
            int index = List.of(names).indexOf(name);
            if (index >= 0) {
                texts[index] = text();
            }
        });
        return texts;
    }

    private void field(String wanted, ItemReader reader) throws IOException {
        fields(name -> {
            if (name.equals(wanted)) {
                reader.read();
            }
        });
    }

    /** What the reader leaves of a value is skipped, and so is a value of another type than expected. */
    private void fields(FieldReader reader) throws IOException {
        if (json.currentToken() == JsonToken.START_OBJECT) {
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                reader.read(name);
                json.skipChildren();
            }
        }
    }

    private void items(ItemReader reader) throws IOException {
        if (json.currentToken() == JsonToken.START_ARRAY) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                reader.read();
                json.skipChildren();
            }
        }
    }
}
