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

    DELETE FROM patternmart.staged_patterns WHERE patternid = ANY (v_flagged);
    INSERT INTO patternmart.staged_patterns
    SELECT info.*
    FROM patternmart.current_patterns AS info
    WHERE info.patternid = ANY (v_flagged) AND info.type = p_type;

    -- The pattern may have had another type, and so rows in another type's table.
    IF v_new_or_gone IS NOT NULL THEN
        DELETE FROM patternmart.uari_pattern_matchall WHERE patternid = ANY (v_new_or_gone);
        DELETE FROM patternmart.uari_pattern_counter WHERE patternid = ANY (v_new_or_gone);
        DELETE FROM patternmart.uari_pattern_wc WHERE patternid = ANY (v_new_or_gone);
        DELETE FROM patternmart.uari_pattern_sequence WHERE patternid = ANY (v_new_or_gone);
    END IF;

    DELETE FROM patternmart.uari_pattern_eventhits WHERE patternid = ANY (v_flagged);
    INSERT INTO patternmart.uari_pattern_eventhits
    SELECT * FROM patternmart.expected_event_hits WHERE patternid = ANY (v_flagged);

    DELETE FROM patternmart.uari_patternstate_info WHERE patternid = ANY (v_flagged);
    INSERT INTO patternmart.uari_patternstate_info
    SELECT * FROM patternmart.expected_state_info WHERE patternid = ANY (v_flagged);

    RETURN v_flagged;
END
$$;

COMMENT ON FUNCTION patternmart.apply_flags IS
    'All of an aggregation job that is the same for every type. Returns the job''s patterns.';
