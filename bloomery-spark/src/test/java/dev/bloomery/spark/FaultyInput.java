package dev.bloomery.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.api.java.UDF1;

/**
 * Passes keys through, and misbehaves at one of them. Every attempt that gets there leaves a file in the folder. This
 * class is on the executors' own class path, so it cannot use Bloomery's.
 */
record FaultyInput(Fault fault, long at, String folder) implements UDF1<Long, Long> {
    enum Fault {
        FAILS_ONCE,
        FAILS_ALWAYS,
        /** The first attempt waits until another has caught up with it. */
        STRAGGLES
    }

    @Override
    public Long call(Long key) throws IOException {
        if (key == at) {
            TaskContext task = TaskContext.get();
            Files.createFile(Path.of(folder, "attempt-" + task.taskAttemptId()));
            boolean first = task.attemptNumber() == 0;
            if (fault == Fault.FAILS_ALWAYS || (fault == Fault.FAILS_ONCE && first)) {
                throw new IOException("the input broke off");
            }
            // A speculative attempt waits too, or it could have a slow first one killed before that gets here.
            while (attempts() < 2) {
                LockSupport.parkNanos(5_000_000);
            }
        }
        return key;
    }

    int attempts() {
        return Path.of(folder).toFile().list().length;
    }
}
