// ---- The command line

static double number_in(const char *text){
    char *end;
    const double number = strtod(text, &end);
    if (end == text || *end || number != number) fail("\"%s\" is not a number.", text);
    return number;
}

// Carries out NAME=NUMBER.
static void assign(const char *word){
    for (const Setting *setting = settings; setting->name; setting++){
        const size_t length = strlen(setting->name);
        if (strncmp(word, setting->name, length) != 0 || word[length] != '=') continue;
        *setting->value = number_in(word + length + 1);
        return;
    }
    fail("\"%s\" is not understood; --help lists what is.", word);
}

int main(int count, char **words){
    const char *path = OUTPUT;
    const char **assignments = allocate(count * sizeof(char *));
    int assignment_count = 0, device_number = -1;
    size_t last_frame = 0;
    for (int i = 1; i < count; i++){
        const int has_value = i + 1 < count;
        if (!strcmp(words[i], "-o") && has_value) path = words[++i];
        else if (!strcmp(words[i], "--frame") && has_value) last_frame = count_of(number_in(words[++i]));
        else if (!strcmp(words[i], "--device") && has_value) device_number = lesser(64, count_of(number_in(words[++i])));
        else if (!strcmp(words[i], "--devices")) open_device(-1, 1);
        else if (!strcmp(words[i], "--help")){
            printf("%s [-o FILE.png] [--frame N] [--device N] [--devices] [NAME=NUMBER]...\n", words[0]);
            for (const Setting *setting = settings; setting->name; setting++) printf("  %s=%g\n", setting->name, *setting->value);
            return 0;
        } else assign(assignments[assignment_count++] = words[i]);
    }

    p_gpu = open_device(device_number, 0);
    prepare();
    for (p_frame = IS_SIMULATION ? 0 : last_frame; p_frame <= last_frame; p_frame++){
        follow_keyframes();
        for (int i = 0; i < assignment_count; i++) assign(assignments[i]);
        run_frame();
        check(clFinish(queue), "running the kernels");
        if (p_frame == last_frame) write_results(path);
    }
    free(assignments);
    return 0;
}
