package dev.tickwire.conformance.internal.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tickwire.common.ChildCommand;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.common.ProcessTree;
import dev.tickwire.common.Text;
import dev.tickwire.common.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Adapters that run as child processes, and talk on standard input and output. */
public final class AdapterCommand implements AdapterSource {
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(1);

    private final List<String> command;

    public AdapterCommand(List<String> command) {
        this.command = List.copyOf(command);
    }

    @Override
    public Adapter next() {
        ProcessTree tree;
        try {
            tree = ProcessTree.start(new ProcessBuilder(command));
        } catch (IOException e) {
            throw new NoVerdictException(
                    "cannot start the adapter: " + Text.line(String.valueOf(e.getMessage()))
                            + ". Check the command after --, and give each of its words as a separate argument.",
                    e);
        }
        Process process = tree.root();
        var adapter = new Adapter(new Pipe(tree));
        Thread output = read(process.getInputStream(), adapter::heard);
        var words = new ChildCommand(command);
        Thread errors = read(process.getErrorStream(), line -> adapter.logged(words.hideIn(line)));
        Threads.daemon("adapter-exit", () -> Threads.await(() -> awaitEnd(process, output, errors, adapter)))
                .start();
        return adapter;
    }

    /** Either end counts: a child of the adapter may hold its output open, and an adapter may close it and stay. */
    private static void awaitEnd(Process process, Thread output, Thread errors, Adapter adapter)
            throws InterruptedException {
        while (output.isAlive() && process.isAlive()) {
            output.join(TIME_TO_EXIT.toMillis());
        }
        output.join(TIME_TO_EXIT.toMillis());
        boolean exited = process.waitFor(TIME_TO_EXIT.toMillis(), TimeUnit.MILLISECONDS);
        errors.join(TIME_TO_EXIT.toMillis());
        adapter.ended(exited ? "exited with status " + process.exitValue() : "closed its standard output");
    }

    private static Thread read(InputStream stream, Consumer<String> lines) {
        Thread thread = Threads.daemon("adapter-output", () -> {
            try (stream) {
                split(stream, lines);
            } catch (IOException closed) {
                // The process is being ended.
            }
        });
        thread.start();
        return thread;
    }

    /** Cuts overlong lines short, so that output without a line break cannot fill the memory. */
    static void split(InputStream stream, Consumer<String> lines) throws IOException {
        var line = new ByteArrayOutputStream();
        byte[] piece = new byte[16 << 10];
        for (int count = stream.read(piece); count >= 0; count = stream.read(piece)) {
            int from = 0;
            for (int i = 0; i <= count; i++) {
                if (i == count || piece[i] == '\n') {
                    line.write(piece, from, Math.min(i - from, Adapter.MAX_LINE_BYTES - line.size()));
                    from = i + 1;
                    if (i < count) {
                        lines.accept(line.toString(UTF_8));
                        line.reset();
                    }
                }
            }
        }
        lines.accept(line.toString(UTF_8));
    }

    private record Pipe(ProcessTree tree) implements Adapter.Link {
        @Override
        public void write(String line) throws IOException {
            OutputStream input = tree.root().getOutputStream();
            input.write((line + "\n").getBytes(UTF_8));
            input.flush();
        }

        @Override
        public void close() {
            tree.stop(TIME_TO_EXIT);
        }
    }
}
