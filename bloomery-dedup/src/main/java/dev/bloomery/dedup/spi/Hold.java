package dev.bloomery.dedup.spi;

/** The claims of one call, which are kept alive until they are released. Keys go by their index in that call. */
public interface Hold {
    /** Becomes {@link Verdict#BUSY} if the claim may have lapsed, since another owner may have come and gone. */
    Verdict verdict(int index);

    /**
     * Makes sure that the filter has the keys that are done, then frees the claims that are still this owner's. Never
     * throws because of a server.
     *
     * @return how many claims had been lost
     */
    int release(boolean[] done);
}
