package dev.tickwire.conformance.launch;

import dev.tickwire.common.ChildCommand;
import dev.tickwire.common.ChildServer;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.protocol.Endpoint;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A server that the suite runs as a child process, on a free port of 127.0.0.1. */
public final class ServerProcess implements ServerUnderTest.Owned {
    /** Stands for the port in a command's words. */
    public static final String PORT = "{port}";

    private static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "ash", "zsh");

    private final String name;

    private final List<String> command;
    private final Map<String, String> environment;
    private volatile int port = freePort();
    private volatile ChildServer server;

    /**
     * Starts the server, with some variables added to its environment.
     *
     * @throws NoVerdictException if the command cannot be run
     */
    public ServerProcess(String name, List<String> command, Map<String, String> environment) {
        this.name = name;
        this.command = command;
        this.environment = environment;
        this.server = launch();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Endpoint endpoint() {
        return new Endpoint("127.0.0.1", port, false, false, "/");
    }

    /** Returns the running process, which is another after each restart. */
    public ChildServer child() {
        return server;
    }

    @Override
    public String log() {
        return new ChildCommand(command).hideIn(server.log());
    }

    @Override
    public @Nullable String ending() {
        Integer status = server.exitStatus();
        return status == null ? null : "exited with status " + status;
    }

    /** A shell would die of the signal without passing it on, so the processes below it get it instead. */
    @Override
    public void stop() {
        signal(server.tree().root().toHandle());
    }

    @Override
    public void crashAndRestart() {
        server.tree().kill();
        // The old port may be held by connections that are still closing.
        port = freePort();
        server = launch();
    }

    /** A server gets a moment to clear up after itself. */
    @Override
    public void close() {
        stop();
        server.tree().stop(Duration.ofSeconds(2));
    }

    private static void signal(ProcessHandle process) {
        List<ProcessHandle> children = process.children().toList();
        boolean shell = process.info()
                .command()
                .map(path -> SHELLS.contains(new File(path).getName()))
                .orElse(false);
        if (shell && !children.isEmpty()) {
            children.forEach(ServerProcess::signal);
        } else {
            process.destroy();
        }
    }

    private ChildServer launch() {
        List<String> words = command.stream()
                .map(word -> word.replace(PORT, Integer.toString(port)))
                .toList();
        var builder = new ProcessBuilder(words);
        builder.environment().putAll(environment);
        return new ChildServer(builder, "Check the command after --.");
    }

    private static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new NoVerdictException("no port is free on 127.0.0.1. Close some programs, and try again.", e);
        }
    }
}
