-- Staging rows are updated in place, and only if they differ. Their pages then clean themselves,
-- whereas a deleted row and its index entry would wait for a vacuum, however fast the runs come.
CREATE OR REPLACE FUNCTION patternmart.apply_flags(p_jobid bigint, p_type integer) RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    v_flagged integer[];
    v_new_or_gone integer[];
BEGIN
    WITH flag AS (
        UPDATE patternmart.uari_delta_patterns AS flag
        SET applied = true
        WHERE flag.jobid = p_jobid AND NOT flag.applied
        RETURNING flag.patternid, flag.updateflag
    )
    SELECT array_agg(DISTINCT patternid), array_agg(patternid) FILTER (WHERE updateflag <> 'U')
    INTO v_flagged, v_new_or_gone
    FROM flag;

    CALL patternmart.merge_changes(v_flagged);

    WITH fresh AS (
        SELECT * FROM patternmart.current_patterns WHERE patternid = ANY (v_flagged) AND type = p_type
    ),
    gone AS (
        DELETE FROM patternmart.staged_patterns
        WHERE patternid = ANY (v_flagged) AND patternid NOT IN (SELECT patternid FROM fresh)
    )
    INSERT INTO patternmart.staged_patterns AS staged TABLE fresh
    ON CONFLICT (patternid) DO UPDATE
    SET (patternid, name, type, target, icname, categoryname, inactivestate) = ROW(excluded.*)
    WHERE staged <> excluded;

    -- The pattern may have had another type, and so rows in another type's table.
    IF v_new_or_gone IS NOT NULL THEN
        DELETE FROM patternmart.uari_pattern_matchall WHERE patternid = ANY (v_new_or_gone);
        DELETE FROM patternmart.uari_pattern_counter WHERE patternid = ANY (v_new_or_gone);
        DELETE FROM patternmart.uari_pattern_wc WHERE patternid = ANY (v_new_or_gone);
        DELETE FROM patternmart.uari_pattern_sequence WHERE patternid = ANY (v_new_or_gone);
    END IF;

    WITH fresh AS (
        SELECT * FROM patternmart.expected_event_hits WHERE patternid = ANY (v_flagged)
    ),
    gone AS (
        DELETE FROM patternmart.uari_pattern_eventhits
        WHERE patternid = ANY (v_flagged) AND (patternid, audiencelevel, eventname)
            NOT IN (SELECT patternid, audience_level, eventname FROM fresh)
    )
    INSERT INTO patternmart.uari_pattern_eventhits AS staged TABLE fresh
    ON CONFLICT (patternid, audiencelevel, eventname) DO UPDATE
    SET occurrences = excluded.occurrences, audiences = excluded.audiences
    WHERE staged <> excluded;

    WITH fresh AS (
        SELECT * FROM patternmart.expected_state_info WHERE patternid = ANY (v_flagged)
    ),
    gone AS (
        DELETE FROM patternmart.uari_patternstate_info
        WHERE patternid = ANY (v_flagged)
            AND (patternid, audiencelevel) NOT IN (SELECT patternid, audience_level FROM fresh)
    )
    INSERT INTO patternmart.uari_patternstate_info AS staged TABLE fresh
    ON CONFLICT (patternid, audiencelevel) DO UPDATE
    SET name = excluded.name, icname = excluded.icname, categoryname = excluded.categoryname,
        met = excluded.met, not_met = excluded.not_met, expired = excluded.expired,
        disabled = excluded.disabled
    WHERE staged <> excluded;

    RETURN v_flagged;
END
$$;

COMMENT ON FUNCTION patternmart.apply_flags IS
    'All of an aggregation job that is the same for every type. Returns the job''s patterns.';
