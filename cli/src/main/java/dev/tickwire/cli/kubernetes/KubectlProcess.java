package dev.tickwire.cli.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tickwire.common.NoVerdictException;
import dev.tickwire.common.Text;
import dev.tickwire.common.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The user's own {@code kubectl}, which knows their kubeconfig with all its login plugins and proxies. */
final class KubectlProcess implements Kubectl {
    /** Ours, since kubectl's --request-timeout would keep it from using a pod's service account. */
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    /** kubectl reads the logs of pods one after another, and holds itself to five requests a second. */
    private static final Duration FOR_EACH_POD = Duration.ofMillis(250);

    private static final int MAX_OUTPUT_BYTES = 64 << 20;

    private static final Executor THREAD_EACH =
            task -> Threads.daemon("kubectl", task).start();

    private final List<String> flags;
    private final Duration timeout;

    /** For calls that may concern so many pods. */
    KubectlProcess(List<String> flags, int pods) {
        this.flags = flags;
        timeout = timeoutFor(pods);
    }

    static Duration timeoutFor(int pods) {
        return TIMEOUT.plus(FOR_EACH_POD.multipliedBy(pods));
    }

    @Override
    public String run(List<String> arguments, String input) {
        Process process = start(arguments);
        THREAD_EACH.execute(() -> write(process, input));
        var out = CompletableFuture.supplyAsync(() -> read(process.getInputStream()), THREAD_EACH);
        var err = CompletableFuture.supplyAsync(() -> read(process.getErrorStream()), THREAD_EACH);
        try {
            CompletableFuture.allOf(out, err, process.onExit()).get(timeout.toSeconds(), TimeUnit.SECONDS);
            if (process.exitValue() != 0) {
                throw new Failure(gist(err.join(), process.exitValue()));
            }
            return out.join();
        } catch (TimeoutException | ExecutionException e) {
            throw new Failure("kubectl " + arguments.get(0) + " gave no answer within " + timeout.toSeconds() + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("kubectl was interrupted");
        } finally {
            process.destroyForcibly();
        }
    }

    /** Leaves out the lines of kubectl's own log, and its warnings. */
    static String gist(String errors, int status) {
        return errors.lines()
                .filter(line -> !line.isBlank() && !line.matches("([EWI]\\d{4} |Warning:).*"))
                .findFirst()
                .map(Text::line)
                .orElse("kubectl ended with status " + status);
    }

    ProcessBuilder command(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of("kubectl"));
        command.addAll(flags);
        command.addAll(arguments);
        ProcessBuilder kubectl = new ProcessBuilder(command);
        // The user's preferences could make a delete ask for a yes, or change what a command prints.
        kubectl.environment().putAll(Map.of("KUBERC", "off", "KUBECTL_KUBERC", "false"));
        return kubectl;
    }

    private Process start(List<String> arguments) {
        try {
            return command(arguments).start();
        } catch (IOException e) {
            throw new NoVerdictException(
                    "--kubernetes needs kubectl, which cannot be run. Install it, and put it on the PATH.", e);
        }
    }

    private static void write(Process process, String input) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        } catch (IOException endedEarly) {
            // Its status and its errors say why.
        }
    }

    private static String read(InputStream stream) {
        try (stream) {
            return new String(stream.readNBytes(MAX_OUTPUT_BYTES), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
