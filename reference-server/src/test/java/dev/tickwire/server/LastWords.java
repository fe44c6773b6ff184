package dev.tickwire.server;

import static dev.tickwire.server.internal.sim.Messages.emit;
import static dev.tickwire.server.internal.sim.Messages.hello;
import static dev.tickwire.server.internal.sim.Messages.room;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.protocol.ServerMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** A crowd whose members each say one thing and go, so that the server writes to sockets that are dead but unread. */
final class LastWords {
    private static final int CROWD = 150;

    private LastWords() {}

    static void assertAllAreHeard(Callable<SocketClient> connect) throws Exception {
        try (SocketClient listener = member(connect)) {
            List<SocketClient> crowd = new ArrayList<>();
            while (crowd.size() < CROWD) {
                crowd.add(member(connect));
            }
            for (SocketClient member : crowd) {
                member.send(emit(null, "0")).close();
            }

            int heard = 0;
            for (int gone = 0; gone < CROWD; ) {
                ServerMessage message = listener.next();
                assertThat(message).isNotNull();
                heard += message instanceof ServerMessage.NamedMessage ? 1 : 0;
                gone += message instanceof ServerMessage.PlayerLeave ? 1 : 0;
            }
            assertThat(heard).isEqualTo(CROWD);
        }
    }

    private static SocketClient member(Callable<SocketClient> connect) throws Exception {
        SocketClient client = connect.call();
        client.send(hello("ana"), room().code("#CROWD").maxPlayers(CROWD + 1).create())
                .await(ServerMessage.Welcome.class);
        return client;
    }
}
