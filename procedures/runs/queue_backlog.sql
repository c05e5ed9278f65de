CREATE OR REPLACE FUNCTION patternmart.queue_backlog(
    OUT pending bigint, OUT waiting bigint, OUT newest timestamptz, OUT is_bypassed boolean
)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    -- A worker's now() is its own.
    v_now CONSTANT timestamptz := now();
BEGIN
    SELECT count(*) FILTER (WHERE occurred_at <= v_now), count(*) FILTER (WHERE occurred_at > v_now),
           max(occurred_at) FILTER (WHERE occurred_at <= v_now)
    INTO pending, waiting, newest
    FROM patternmart.input_queue;
    is_bypassed := EXISTS (TABLE patternmart.catch_up_requests);
END
$$;

COMMENT ON FUNCTION patternmart.queue_backlog IS
    'The queued changes that are due and that are not, and whether a bulk write skipped the queue.';
