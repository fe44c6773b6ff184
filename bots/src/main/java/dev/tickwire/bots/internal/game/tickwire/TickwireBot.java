package dev.tickwire.bots.internal.game.tickwire;

import dev.tickwire.bots.Surroundings;
import dev.tickwire.bots.internal.spi.GameBot;
import dev.tickwire.bots.internal.spi.Host;
import dev.tickwire.protocol.ClientMessage;
import dev.tickwire.protocol.Limits;
import dev.tickwire.protocol.ServerMessage;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A bot in a Tickwire room, which can send and listen for any message. */
final class TickwireBot extends GameBot {
    private final TickwireSession session;
    private final RoomListener room;
    private Map<Class<?>, Consumer<ServerMessage>> listeners = Map.of();

    TickwireBot(Host host, TickwireSession session, RoomListener room) {
        super(host, room.visit);
        this.session = session;
        this.room = room;
    }

    boolean listensFor(Class<?> type) {
        return listenerFor(type) != null;
    }

    /** Hands a message to its listeners, and tells whether there were any. */
    boolean heard(ServerMessage message) {
        Consumer<ServerMessage> listener = listenerFor(message.getClass());
        if (listener != null) {
            listener.accept(message);
        }
        return listener != null;
    }

    @Override
    public Limits limits() {
        return session.limits();
    }

    @Override
    public Surroundings surroundings() {
        return room.world;
    }

    @Override
    public <M extends ServerMessage> void on(Class<M> type, Consumer<? super M> listener) {
        listeners = new HashMap<>(listeners);
        listeners.merge(type, message -> listener.accept(type.cast(message)), Consumer::andThen);
    }

    @Override
    public void chat(String text) {
        send(new ClientMessage.Chat(text));
    }

    @Override
    public void emitProbe(int bytes) {
        session.sendProbe(bytes);
    }

    @Override
    public void edit(int x, int y, int z, int block) {
        send(new ClientMessage.BlockEdit(0, x, y, z, block));
    }

    @Override
    public void send(ClientMessage message) {
        session.send(message);
    }

    private @Nullable Consumer<ServerMessage> listenerFor(Class<?> type) {
        return listeners.isEmpty() || hasEnded() ? null : listeners.get(type);
    }
}
