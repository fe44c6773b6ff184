package dev.tickwire.conformance.internal.server.cases;

import static dev.tickwire.conformance.internal.server.Time.now;
import static dev.tickwire.conformance.run.Check.same;
import static dev.tickwire.conformance.run.Check.verify;
import static dev.tickwire.protocol.Wire.TCP;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tickwire.conformance.internal.server.CaseContext;
import dev.tickwire.conformance.run.Mismatch;
import dev.tickwire.conformance.run.Section;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** LAN-1 and LAN-2, asked of the server's own host at the port that the user gave. No wire matters, so one is named. */
final class LanCases extends Section<CaseContext> {
    private static final int QUERY_BYTES = 512;
    private static final String QUERY = "TICKWIRE?";
    private static final String ANSWER = "TICKWIRE!";

    LanCases() {
        super("discovery", "lan");

        must("LAN-1 LAN-2", "a query is answered, in no more than its own length", on(TCP), t -> {
            try (var socket = new DatagramSocket()) {
                String answer = ask(t, socket);
                verify(answer.getBytes(UTF_8).length <= QUERY_BYTES, "at most 512 bytes", answer);
                verify(answer.startsWith(ANSWER), ANSWER + " and JSON", answer);
                Map<?, ?> fields =
                        JsonValues.parse(answer.substring(ANSWER.length())) instanceof Map<?, ?> map ? map : Map.of();
                same("version", BigDecimal.ONE, fields.get("version"));
                verify(fields.get("name") instanceof String, "a name", answer);
                verify(
                        fields.get("port") instanceof BigDecimal && fields.get("players") instanceof BigDecimal,
                        "a port and players",
                        answer);
                if (t.hasOwnAddresses()) {
                    same("port", BigDecimal.valueOf(t.endpoint().port()).stripTrailingZeros(), fields.get("port"));
                }
            }
        });

        must("LAN-2", "a shorter query gets no answer", on(TCP), t -> {
            try (var rude = new DatagramSocket();
                    var polite = new DatagramSocket()) {
                query(t, rude, QUERY.length());
                query(t, rude, QUERY_BYTES - 1);
                // The answer to a later query shows that the server has read the earlier ones.
                ask(t, polite);
                same("an answer", null, receive(t, rude, 50));
            }
        });
    }

    /** Datagrams get lost, so it asks several times. */
    private static String ask(CaseContext t, DatagramSocket socket) throws IOException {
        double start = now();
        while (!t.outOfPatience(start)) {
            query(t, socket, QUERY_BYTES);
            String answer = receive(t, socket, 500);
            if (answer != null) {
                return answer;
            }
        }
        throw new Mismatch("an answer from UDP port " + t.settings().lanPort(), "none");
    }

    private static void query(CaseContext t, DatagramSocket socket, int size) throws IOException {
        byte[] query = Arrays.copyOf(QUERY.getBytes(UTF_8), size);
        t.trace().sent("udp", () -> QUERY + " in " + size + " bytes", query);
        socket.send(new DatagramPacket(
                query,
                size,
                new InetSocketAddress(t.serverAddress(), t.settings().lanPort())));
    }

    private static @Nullable String receive(CaseContext t, DatagramSocket socket, int millis) throws IOException {
        var packet = new DatagramPacket(new byte[4 * QUERY_BYTES], 4 * QUERY_BYTES);
        socket.setSoTimeout(millis);
        try {
            socket.receive(packet);
        } catch (SocketTimeoutException silence) {
            return null;
        }
        String text = new String(packet.getData(), 0, packet.getLength(), UTF_8);
        t.trace().received("udp", () -> text, Arrays.copyOf(packet.getData(), packet.getLength()));
        return text;
    }
}
