from enfilade.guide.core import Core


class Evaluating(Core):
    pass
